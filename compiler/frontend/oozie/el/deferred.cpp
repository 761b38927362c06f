#include "compiler/frontend/oozie/el/deferred.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "compiler/frontend/oozie/el/coercion.h"
#include "runtime/el/calls.h"
#include "runtime/el/java_regex.h"

namespace pwc::frontend::oozie::el {
namespace {

using pwc::el::Function;

struct Deferrable {
  std::string_view name;
  std::size_t operand_count;
  Value::Kind result;
  Function function;
};

constexpr auto deferrables = std::to_array<Deferrable>({
    {"+", 2, Value::Kind::Integer, Function::Add},
    {"-", 2, Value::Kind::Integer, Function::Subtract},
    {"*", 2, Value::Kind::Integer, Function::Multiply},
    {"/", 2, Value::Kind::Integer, Function::Divide},
    {"%", 2, Value::Kind::Integer, Function::Remainder},
    {"trim", 1, Value::Kind::String, Function::Trim},
    {"toUpperCase", 1, Value::Kind::String, Function::UpperCase},
    {"toLowerCase", 1, Value::Kind::String, Function::LowerCase},
    {"substring", 2, Value::Kind::String, Function::Substring},
    {"substring", 3, Value::Kind::String, Function::Substring},
    {"replace", 3, Value::Kind::String, Function::Replace},
    {"replaceAll", 3, Value::Kind::String, Function::ReplaceAll},
    {"appendAll", 3, Value::Kind::String, Function::AppendAll},
    {"length", 1, Value::Kind::Integer, Function::Length},
    {"isEmpty", 1, Value::Kind::Boolean, Function::TextEqual},
    {"equals", 2, Value::Kind::Boolean, Function::TextEqual},
    {"contains", 2, Value::Kind::Boolean, Function::Contains},
    {"startsWith", 2, Value::Kind::Boolean, Function::StartsWith},
    {"endsWith", 2, Value::Kind::Boolean, Function::EndsWith},
});

bool is_numeric(const Value& value) {
  return value.kind == Value::Kind::Integer || value.kind == Value::Kind::Real;
}

Value deferred_test(ir::Program& program, Function function, const std::vector<ir::Text>& texts) {
  return deferred(program, Value::Kind::Boolean, function, texts);
}

// A run does not tell null from the empty text.
Value defer_emptiness(ir::Program& program, const Value& value) {
  const ir::Text text =
      value.kind == Value::Kind::Map
          ? program.texts().call(Function::AllActionData, {value.text, "properties"})
          : to_text(program, value);
  return deferred_test(program, Function::TextEqual, {text, ""});
}

Value defer_equality(ir::Program& program, const Value& left, const Value& right) {
  if (left.kind == Value::Kind::Null || right.kind == Value::Kind::Null) {
    return defer_emptiness(program, left.kind == Value::Kind::Null ? right : left);
  }
  if (is_numeric(left) || is_numeric(right)) {
    return deferred_test(program, Function::NumberEqual,
                         {to_text(program, left), to_text(program, right)});
  }
  if (left.kind == Value::Kind::Boolean || right.kind == Value::Kind::Boolean) {
    return deferred_test(program, Function::TextEqual,
                         {deferred_condition(program, left), deferred_condition(program, right)});
  }
  return deferred_test(program, Function::TextEqual,
                       {to_text(program, left), to_text(program, right)});
}

Value defer_order(ir::Program& program, std::string_view symbol, const Value& left,
                  const Value& right) {
  std::vector<ir::Text> texts{to_text(program, left), to_text(program, right)};

  // `a <= b` is `!(b < a)`.
  const bool allows_equal = symbol.ends_with('=');
  if (symbol.starts_with('>') != allows_equal) {
    std::ranges::reverse(texts);
  }

  const bool are_numbers = is_numeric(left) || is_numeric(right);
  const Value less =
      deferred_test(program, are_numbers ? Function::NumberLess : Function::TextLess, texts);
  return allows_equal ? deferred_test(program, Function::Not, {less.text}) : less;
}

Value defer_map_method(ir::Program& program, std::string_view name,
                       const std::vector<Value>& operands) {
  if (name == "isEmpty" && operands.size() == 1) {
    return defer_emptiness(program, operands[0]);
  }
  if ((name != "get" && name != "containsKey") || operands.size() != 2) {
    throw Inexpressible{fmt::format("`{}` on a map", name)};
  }

  const Value member = deferred(program, Value::Kind::String, Function::ActionData,
                                {operands[0].text, to_text(program, operands[1])});
  return name == "get"
             ? member
             : deferred_test(program, Function::Not, {defer_emptiness(program, member).text});
}

// `seen` has the texts that need no second look, since calls may share an argument many times over.
bool reads_unseen_facts(const plan::Expressions& expressions, const plan::Piece& piece,
                        std::set<plan::TextId>& seen) {
  const auto in_text = [&](plan::TextId text) {
    return seen.insert(text).second &&
           std::ranges::any_of(expressions.texts[text], [&](const plan::Piece& inner) {
             return reads_unseen_facts(expressions, inner, seen);
           });
  };

  if (const auto* called = std::get_if<plan::Call>(&piece)) {
    const Function function = called->function;
    const bool is_shared = function == Function::User || function == Function::Variable ||
                           function == Function::Secret;
    return (pwc::el::reads_facts(function) && !is_shared) ||
           std::ranges::any_of(expressions.options[called->arguments], in_text);
  }
  if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
    return std::ranges::any_of(expressions.options[choice->options], in_text);
  }

  const auto* joined = std::get_if<plan::Joined>(&piece);
  return joined != nullptr && in_text(joined->item);
}

}  // namespace

Value deferred(ir::Program& program, Value::Kind kind, Function function,
               const std::vector<ir::Text>& arguments) {
  return {.kind = kind, .text = program.texts().call(function, arguments)};
}

ir::Text deferred_condition(ir::Program& program, const Value& value) {
  if (value.kind == Value::Kind::Boolean) {
    return to_text(program, value);
  }
  if (value.is_constant()) {
    return to_text(program, Value::of_boolean(to_boolean(program, value)));
  }
  return program.texts().call(Function::IsTrue, {to_text(program, value)});
}

Value defer_choice(ir::Program& program, const Value& condition, const Value& then,
                   const Value& otherwise) {
  Value::Kind kind = Value::Kind::String;
  if (is_numeric(then) && is_numeric(otherwise)) {
    kind = Value::Kind::Integer;
  } else if (then.kind == Value::Kind::Boolean && otherwise.kind == Value::Kind::Boolean) {
    kind = Value::Kind::Boolean;
  }

  return deferred(program, kind, Function::If,
                  {deferred_condition(program, condition), to_text(program, then),
                   to_text(program, otherwise)});
}

Value defer_operator(ir::Program& program, std::string_view symbol,
                     const std::vector<Value>& operands) {
  const Value& left = operands.front();
  const Value& right = operands.back();

  if (operands.size() == 1) {
    if (symbol == "-") {
      return defer_call(program, "*", {left, Value::of_integer(-1)});
    }
    return symbol == "!"
               ? deferred_test(program, Function::Not, {deferred_condition(program, left)})
               : defer_emptiness(program, left);
  }

  if (symbol == "==" || symbol == "!=") {
    const Value equal = defer_equality(program, left, right);
    return symbol == "==" ? equal : deferred_test(program, Function::Not, {equal.text});
  }
  if (symbol.starts_with('<') || symbol.starts_with('>')) {
    return defer_order(program, symbol, left, right);
  }
  return defer_call(program, symbol == "+=" ? "concat" : symbol, operands);
}

Value defer_call(ir::Program& program, std::string_view name, const std::vector<Value>& operands) {
  if (operands.front().kind == Value::Kind::Map) {
    return defer_map_method(program, name, operands);
  }
  if (name == "firstNotNull" && operands.size() == 2) {
    return defer_choice(program, defer_emptiness(program, operands[0]), operands[1], operands[0]);
  }

  std::vector<ir::Text> texts;
  texts.reserve(operands.size());
  for (const Value& operand : operands) {
    texts.push_back(to_text(program, operand));
  }

  if (name == "concat" && texts.size() == 2) {
    return Value::of_string(texts[0] + texts[1]);
  }
  if (name == "toString" && texts.size() == 1) {
    return Value::of_string(texts[0]);
  }

  const auto* found = std::ranges::find_if(deferrables, [&](const Deferrable& entry) {
    return entry.name == name && entry.operand_count == texts.size();
  });
  if (found == deferrables.end()) {
    throw Inexpressible{fmt::format("the method `{}`", name)};
  }

  // A pattern that does not parse is refused now, and not on some later night.
  if (found->function == Function::ReplaceAll || found->function == Function::AppendAll) {
    const ir::Text& pattern = texts[found->function == Function::ReplaceAll ? 1 : 2];
    if (pattern.is_constant()) {
      pwc::el::JavaRegex(pattern.expect_constant()).split("");
    }
  }
  return deferred(program, found->result, found->function, texts);
}

bool reads_workflow_facts(ir::Program& program, const plan::Piece& piece) {
  std::set<plan::TextId> seen;
  return reads_unseen_facts(program.plan().expressions, piece, seen);
}

}  // namespace pwc::frontend::oozie::el
