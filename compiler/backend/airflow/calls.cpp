// A function of Oozie's expression language is called by its name in the support package's `el`.

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/backend/airflow/el_functions.h"
#include "compiler/backend/airflow/expressions.h"
#include "compiler/ir/without_holes.h"

namespace pwc::backend::airflow {
namespace {

using el::Function;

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
