#include "runtime/el/calls.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "runtime/el/java_regex.h"
#include "runtime/el/java_text.h"
#include "runtime/el/partitions.h"
#include "runtime/el/secrets.h"
#include "runtime/support/escapes.h"
#include "runtime/support/properties.h"
#include "runtime/support/shell_words.h"
#include "runtime/support/text.h"
#include "runtime/support/uri.h"

namespace pwc::el {
namespace {

using Arguments = std::vector<std::string>;

std::string truth(bool holds) {
  return holds ? "true" : "false";
}

template <class Value>
Value value_at(const std::map<std::string, Value>& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? Value() : found->second;
}

std::string xml_text(const std::string& text) {
  return absl::StrReplaceAll(support::markup_escaped(text), {{"\r", "&#13;"}});
}

std::string json_string(const std::string& text) {
  return '"' + support::json_escaped(text) + '"';
}

std::string write_data(const std::map<std::string, std::string>& data, const std::string& format) {
  Arguments entries;
  for (const auto& [key, value] : data) {
    if (format == "json") {
      entries.push_back(absl::StrCat(json_string(key), ":", json_string(value)));
    } else if (format == "properties") {
      entries.push_back(absl::StrCat(support::properties_value(key), "=",
                                     support::properties_value(value), "\n"));
    } else {
      entries.push_back(absl::StrCat("<property><name>", xml_text(key), "</name><value>",
                                     xml_text(value), "</value></property>"));
    }
  }

  if (format == "json") {
    return "{" + absl::StrJoin(entries, ",") + "}";
  }
  const std::string all = absl::StrJoin(entries, "");
  return format == "properties" ? all : "<configuration>" + all + "</configuration>";
}

std::string render_secret(const std::string& variable, const RunFacts& facts) {
  if (!facts.reveals_secrets) {
    return "$" + variable;
  }

  std::string value = read_secret(variable);
  if (facts.on_reveal) {
    facts.on_reveal(variable, value);
  }
  return value;
}

std::string look_up_fact(Function function, const Arguments& arguments, const RunFacts& facts) {
  const std::string& name = arguments[0];

  switch (function) {
    case Function::FoundUris:
      return absl::StrJoin(value_at(facts.found_uris, name), ",");
    case Function::LastErrorNode:
      return facts.last_error_node;
    case Function::ErrorCode:
      return value_at(facts.failures, name).code;
    case Function::ErrorMessage:
      return value_at(facts.failures, name).message;
    case Function::ActionData:
      return value_at(value_at(facts.action_data, name), arguments[1]);
    case Function::AllActionData:
      return write_data(value_at(facts.action_data, name), arguments[1]);
    case Function::Transition:
      return value_at(facts.transitions, name);
    case Function::ExternalStatus:
      return value_at(facts.external_statuses, name);
    case Function::WorkflowId:
      return facts.workflow_id;
    case Function::Argument:
      return value_at(facts.arguments, name);
    case Function::Reruns:
      return std::to_string(facts.reruns);
    case Function::Timestamp:
      return time::format_instant(facts.now - time::floor_modulo(facts.now, 60));
    case Function::User:
      return facts.user;
    case Function::Variable: {
      const char* value = std::getenv(name.c_str());
      return value == nullptr ? "" : value;
    }
    case Function::Secret:
      return render_secret(name, facts);
    default:
      return facts.inspect_path ? facts.inspect_path(function, name) : spell_call(function, {name});
  }
}

// The expression language counts the empty text as 0.
template <class Number>
Number as_number(const std::string& text, std::optional<Number> (*parse)(std::string_view)) {
  const std::optional<Number> number = text.empty() ? 0 : parse(text);
  if (!number) {
    throw CallError("`" + text + "` is not a number");
  }
  return *number;
}

std::string calculate_doubles(Function function, double left, double right) {
  switch (function) {
    case Function::NumberEqual:
      return truth(left == right);
    case Function::NumberLess:
      return truth(left < right);
    case Function::Add:
      return format_java_double(left + right);
    case Function::Subtract:
      return format_java_double(left - right);
    case Function::Multiply:
      return format_java_double(left * right);
    case Function::Divide:
      return format_java_double(left / right);
    default:
      return format_java_double(std::fmod(left, right));
  }
}

std::string calculate_integers(Function function, std::int64_t left, std::int64_t right) {
  const auto one = static_cast<std::uint64_t>(left);
  const auto other = static_cast<std::uint64_t>(right);

  switch (function) {
    case Function::NumberEqual:
      return truth(left == right);
    case Function::NumberLess:
      return truth(left < right);
    case Function::Add:
      return std::to_string(static_cast<std::int64_t>(one + other));
    case Function::Subtract:
      return std::to_string(static_cast<std::int64_t>(one - other));
    case Function::Multiply:
      return std::to_string(static_cast<std::int64_t>(one * other));
    default:
      if (right == 0) {
        throw CallError("an expression divides by zero");
      }
      return std::to_string(right == -1 ? 0 : left % right);
  }
}

std::string calculate(Function function, const std::string& left, const std::string& right) {
  if (function == Function::Divide || (left + right).find_first_of(".eE") != std::string::npos) {
    return calculate_doubles(function, as_number(left, parse_java_double),
                             as_number(right, parse_java_double));
  }
  return calculate_integers(function, as_number(left, parse_java_integer),
                            as_number(right, parse_java_integer));
}

std::string append_to_each(const std::string& list, const std::string& suffix,
                           const std::string& delimiter) {
  Arguments items = JavaRegex(delimiter).split(list);
  for (std::string& item : items) {
    item += suffix;
  }
  return absl::StrJoin(items, delimiter);
}

// An empty path stays empty, so that it is refused and does not come to mean the folder.
std::string resolve_path(const std::string& path, const std::string& folder) {
  const std::size_t colon = path.find(":/");
  if (path.empty() || folder.empty() || (colon != std::string::npos && colon < path.find('/'))) {
    return path;
  }
  if (!path.starts_with('/')) {
    return folder + (folder.ends_with('/') ? "" : "/") + path;
  }

  const std::size_t slashes = folder.find("://");
  return slashes == std::string::npos ? path
                                      : folder.substr(0, folder.find('/', slashes + 3)) + path;
}

std::string call_on_text(Function function, const std::string& text, const std::string& second,
                         const std::string& third) {
  switch (function) {
    case Function::If:
      return text == "true" ? second : third;
    case Function::IsTrue:
      return truth(absl::EqualsIgnoreCase(text, "true"));
    case Function::Not:
      return truth(text != "true");
    case Function::TextEqual:
      return truth(text == second);
    case Function::TextLess:
      return truth(text < second);
    case Function::Trim:
      return std::string(support::trimmed(text));
    case Function::UpperCase:
      return java_upper_case(text);
    case Function::LowerCase:
      return java_lower_case(text);
    case Function::Length:
      return std::to_string(java_length(text));
    case Function::Substring:
      return java_substring(
          text, as_number(second, parse_java_integer),
          third.empty() ? java_length(text) : as_number(third, parse_java_integer));
    case Function::Contains:
      return truth(absl::StrContains(text, second));
    case Function::StartsWith:
      return truth(text.starts_with(second));
    case Function::EndsWith:
      return truth(text.ends_with(second));
    case Function::Replace:
      return absl::StrReplaceAll(text, {{second, third}});
    case Function::ReplaceAll:
      return JavaRegex(second).replace_all(text, third);
    case Function::AppendAll:
      return append_to_each(text, second, third);
    case Function::ShellWord:
      return support::shell_word(text);
    case Function::XmlText:
      return xml_text(text);
    case Function::PropertiesValue:
      return support::properties_value(text);
    case Function::ResolvePath:
      return resolve_path(text, second);
    case Function::OnNameNode:
      return support::on_name_node(text, second);
    default:
      return url_encode(text);
  }
}

}  // namespace

std::string call(Function function, std::vector<std::string> arguments, const RunFacts* facts) {
  if (reads_facts(function) && facts == nullptr) {
    return spell_call(function, std::move(arguments));
  }

  arguments.resize(3);
  if (reads_facts(function)) {
    return look_up_fact(function, arguments, *facts);
  }
  if (function <= Function::PartitionExport) {
    return call_on_partitions(function, arguments[0], arguments[1]);
  }
  if (Function::NumberEqual <= function && function <= Function::Remainder) {
    return calculate(function, arguments[0], arguments[1]);
  }
  return call_on_text(function, arguments[0], arguments[1], arguments[2]);
}

}  // namespace pwc::el
