// The functions of Oozie's expression language, by their names in the support package's `el`.

#include "runtime/el/calls.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"
#include "compiler/ir/without_holes.h"

namespace pwc::backend::airflow {
namespace {

using el::Function;

struct ElFunction {
  Function function;
  const char* name;
  std::size_t arity;
};

constexpr auto el_functions = std::to_array<ElFunction>({
    {Function::FoundUris, "found_uris", 1},
    {Function::LastErrorNode, "last_error_node", 0},
    {Function::ErrorCode, "error_code", 1},
    {Function::ErrorMessage, "error_message", 1},
    {Function::ActionData, "action_data", 2},
    {Function::AllActionData, "all_action_data", 2},
    {Function::Transition, "transition", 1},
    {Function::ExternalStatus, "external_status", 1},
    {Function::Argument, "argument", 1},
    {Function::Reruns, "reruns", 0},
    {Function::Timestamp, "timestamp", 0},
    {Function::User, "user", 0},
    {Function::Variable, "variable", 1},
    {Function::Secret, "secret", 1},
    {Function::Exists, "exists", 1},
    {Function::IsFolder, "is_folder", 1},
    {Function::FolderSize, "folder_size", 1},
    {Function::FileSize, "file_size", 1},
    {Function::BlockSize, "block_size", 1},
    {Function::PartitionFilter, "partition_filter", 2},
    {Function::PartitionMinimum, "partition_minimum", 2},
    {Function::PartitionMaximum, "partition_maximum", 2},
    {Function::PartitionList, "partition_list", 1},
    {Function::PartitionExport, "partition_export", 1},
    {Function::IsTrue, "is_true", 1},
    {Function::Not, "negation", 1},
    {Function::TextEqual, "text_equal", 2},
    {Function::TextLess, "text_less", 2},
    {Function::NumberEqual, "number_equal", 2},
    {Function::NumberLess, "number_less", 2},
    {Function::Add, "add", 2},
    {Function::Subtract, "subtract", 2},
    {Function::Multiply, "multiply", 2},
    {Function::Divide, "divide", 2},
    {Function::Remainder, "remainder", 2},
    {Function::Trim, "trim", 1},
    {Function::UpperCase, "upper_case", 1},
    {Function::LowerCase, "lower_case", 1},
    {Function::Length, "length", 1},
    {Function::Substring, "substring", 3},
    {Function::Contains, "contains", 2},
    {Function::StartsWith, "starts_with", 2},
    {Function::EndsWith, "ends_with", 2},
    {Function::Replace, "replace", 3},
    {Function::ReplaceAll, "replace_all", 3},
    {Function::AppendAll, "append_all", 3},
    {Function::UrlEncode, "url_encode", 1},
    {Function::ShellWord, "shell_word", 1},
    {Function::XmlText, "xml_text", 1},
    {Function::PropertiesValue, "properties_value", 1},
    {Function::ResolvePath, "resolve_path", 2},
    {Function::OnNameNode, "on_name_node", 2},
    {Function::WorkflowId, "workflow_id", 0},
});

// Whether Python's `re` reads a Java pattern as Java does.
bool is_common_regex(const std::string& pattern) {
  bool is_in_class = false;

  for (std::size_t index = 0; index + 1 < pattern.size(); ++index) {
    const char byte = pattern[index];
    if (byte == '\\' && absl::ascii_isalpha(pattern[++index]) &&
        !absl::StrContains("AbBdDfnrsStuwWx", pattern[index])) {
      return false;
    }

    // Python has no class within a class.
    if (byte == '[' && is_in_class) {
      return false;
    }
    is_in_class = byte == '[' || (is_in_class && byte != ']');
  }

  // Python names a group with `(?P<`.
  for (std::size_t group = pattern.find("(?<"); group != std::string::npos;
       group = pattern.find("(?<", group + 1)) {
    if (absl::ascii_isalpha(pattern[group + 3])) {
      return false;
    }
  }
  return !absl::StrContains(pattern, "&&");
}

void check_regex(DagFile& file, plan::TextId text) {
  const ir::Text pattern = file.context().program.texts().load(text);

  if (!pattern.is_constant()) {
    file.cannot_express("a regular expression that is known only at run time");
  } else if (!is_common_regex(ir::without_holes(pattern))) {
    file.cannot_express(fmt::format("the regular expression `{}` on a value that is known only at "
                                    "run time",
                                    ir::without_holes(pattern)))
        .help("keep to what Java's and Python's regular expressions have in common");
  }
}

}  // namespace

std::string call_code(DagFile& file, const plan::Call& call) {
  const std::span<const plan::TextId> texts = file.plan().expressions.options[call.arguments];

  Codes arguments;
  for (const plan::TextId text : texts) {
    arguments.push_back(text_code(file, text));
  }

  if (call.function == Function::If) {
    arguments.resize(3, "\"\"");
    return fmt::format("({} if {} == \"true\" else {})", arguments[1], arguments[0], arguments[2]);
  }

  const auto* known = std::ranges::find(el_functions, call.function, &ElFunction::function);
  if (known == el_functions.end()) {
    file.cannot_express(fmt::format("`{}`", el::spell_call(call.function, {})));
    return "\"\"";
  }

  if (call.function == Function::ReplaceAll && texts.size() > 1) {
    check_regex(file, texts[1]);
  } else if (call.function == Function::AppendAll && texts.size() > 2) {
    check_regex(file, texts[2]);
  }

  arguments.resize(known->arity, "\"\"");
  if (el::reads_facts(call.function)) {
    arguments.insert(arguments.begin(), "run");
  }
  return call_of(file.use("el") + "." + known->name, arguments);
}

}  // namespace pwc::backend::airflow
