#include "compiler/frontend/oozie/el/string_functions.h"

#include <algorithm>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/el/symbolic.h"
#include "runtime/el/calls.h"
#include "runtime/el/java_regex.h"
#include "runtime/el/java_text.h"

namespace pwc::frontend::oozie::el {
namespace {

// Digits in a count, as in `\d{4}`, match nothing themselves.
bool mentions_digits(const std::string& pattern) {
  bool is_in_count = false;

  for (const char byte : pattern) {
    is_in_count = byte == '{' || (is_in_count && byte != '}');
    if (!is_in_count && absl::ascii_isdigit(byte)) {
      return true;
    }
  }
  return false;
}

ir::Text replace_all(ir::Program& program, const Call& call) {
  const pwc::el::JavaRegex regex(call.word(1));

  return transform(program, call.text(0), mentions_digits(call.word(1)),
                   [&](const std::string& text) { return regex.replace_all(text, call.word(2)); });
}

// A list of a dataset's instances stays a list, with the suffix on each item.
std::optional<ir::Text> append_to_items(ir::Program& program, const Call& call) {
  const ir::Text& list = call.text(0);
  const auto* joined = list.holes().size() == 1 && list.literals().empty()
                           ? std::get_if<plan::Joined>(&list.holes().front().piece)
                           : nullptr;
  if (joined == nullptr || call.word(2) != "," ||
      program.plan().expressions.strings[joined->separator] != ",") {
    return std::nullopt;
  }

  const ir::Text item = program.texts().load(joined->item);
  if (item.literals().find(',') != std::string::npos) {
    return std::nullopt;
  }
  return program.texts().joined(item + call.text(1), joined->span, ",");
}

ir::Text append_all(ir::Program& program, const Call& call) {
  if (std::optional<ir::Text> items = append_to_items(program, call)) {
    return *items;
  }

  const std::string& delimiter = call.word(2);
  const pwc::el::JavaRegex regex(delimiter);

  return transform(program, call.text(0), mentions_digits(delimiter), [&](const std::string& text) {
    std::string out;
    std::string_view separator;
    for (const std::string& piece : regex.split(text)) {
      out.append(std::exchange(separator, delimiter)).append(piece).append(call.word(1));
      require_text_size(out.size());
    }
    return out;
  });
}

ir::Text url_encode(ir::Program& program, const ir::Text& text) {
  return text.is_constant()
             ? pwc::el::call(pwc::el::Function::UrlEncode, {text.expect_constant()}, nullptr)
             : program.texts().call(pwc::el::Function::UrlEncode, {text});
}

ir::Text substring(ir::Program& program, const Call& call) {
  const auto position = [&](std::size_t index) {
    return to_integer(program, Value::of_string(call.word(index))).expect_constant();
  };

  return transform(program, call.text(0), false, [&](const std::string& text) {
    const std::int64_t end = call.arguments.size() == 3 ? position(2) : pwc::el::java_length(text);
    return pwc::el::java_substring(text, position(1), end);
  });
}

ir::Text replace(ir::Program& program, const Call& call) {
  const std::string& from = call.word(1);
  const std::string& to = call.word(2);
  const bool has_digits = std::ranges::any_of(from, absl::ascii_isdigit);

  return transform(program, call.text(0), has_digits, [&](const std::string& text) {
    std::string rest = text;
    const auto count = static_cast<std::size_t>(absl::StrReplaceAll({{from, ""}}, &rest));
    require_text_size(rest.size() + count * to.size());

    return absl::StrReplaceAll(text, {{from, to}});
  });
}

std::optional<ir::Text> call_text_method(ir::Program& program, const Call& call) {
  const std::size_t count = call.arguments.size() - 1;

  if (count == 0 && call.name == "trim") {
    return trim(call.text(0));
  }
  if (count == 0 && call.name == "toUpperCase") {
    return transform(program, call.text(0), false, pwc::el::java_upper_case);
  }
  if (count == 0 && call.name == "toLowerCase") {
    return transform(program, call.text(0), false, pwc::el::java_lower_case);
  }
  if (count == 1 && call.name == "concat") {
    return call.text(0) + call.text(1);
  }
  if ((count == 1 || count == 2) && call.name == "substring") {
    return substring(program, call);
  }
  if (count == 2 && call.name == "replaceAll") {
    return replace_all(program, call);
  }
  if (count == 2 && call.name == "replace") {
    return replace(program, call);
  }
  return std::nullopt;
}

std::optional<ir::Number> call_test_method(ir::Program& program, const Call& call) {
  if (call.arguments.size() == 1 && call.name == "isEmpty") {
    return text_is_empty(program, call.text(0));
  }
  if (call.arguments.size() != 2) {
    return std::nullopt;
  }

  if (call.name == "equals") {
    return texts_equal(program, call.text(0), call.text(1));
  }
  if (call.name == "contains") {
    return call.word(0).find(call.word(1)) != std::string::npos ? 1 : 0;
  }
  if (call.name == "startsWith") {
    return call.word(0).starts_with(call.word(1)) ? 1 : 0;
  }
  if (call.name == "endsWith") {
    return call.word(0).ends_with(call.word(1)) ? 1 : 0;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Value> call_basic_function(ir::Program& program, const Call& call) {
  if (call.name == "firstNotNull") {
    return call.arguments[call.arguments[0].kind == Value::Kind::Null ? 1 : 0];
  }
  if (call.name == "concat") {
    return Value::of_string(call.text(0) + call.text(1));
  }
  if (call.name == "trim") {
    return Value::of_string(trim(call.text(0)));
  }
  if (call.name == "replaceAll") {
    return Value::of_string(replace_all(program, call));
  }
  if (call.name == "appendAll") {
    return Value::of_string(append_all(program, call));
  }
  if (call.name == "urlEncode") {
    return Value::of_string(url_encode(program, call.text(0)));
  }
  return std::nullopt;
}

Value call_method(ir::Program& program, Call call) {
  if (call.arguments[0].kind == Value::Kind::Null) {
    return Value::null();
  }

  for (Value& argument : call.arguments) {
    argument = Value::of_string(to_text(program, argument));
  }

  if (const std::optional<ir::Text> text = call_text_method(program, call)) {
    return Value::of_string(*text);
  }
  if (const std::optional<ir::Number> flag = call_test_method(program, call)) {
    return Value::of_boolean(*flag);
  }
  if (call.name == "length" && call.arguments.size() == 1) {
    return Value::of_integer(pwc::el::java_length(call.word(0)));
  }
  throw Inexpressible{fmt::format("the method `{}`", call.name)};
}

}  // namespace pwc::frontend::oozie::el
