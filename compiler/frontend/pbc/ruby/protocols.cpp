#include "compiler/frontend/pbc/ruby/protocols.h"

#include <fmt/core.h>

#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/unset.h"

namespace pwc::frontend::pbc {
namespace {

using Comparison = bool (*)(Machine&, const Value&, const Value&);

// Only two Strings, or two Symbols, give a pair of texts.
std::optional<std::pair<const ir::Text*, const ir::Text*>> text_pair(const Value& left,
                                                                     const Value& right) {
  if (left.is<String>() && right.is<String>()) {
    return std::pair{&left.as<String>()->text, &right.as<String>()->text};
  }
  if (left.is<Symbol>() && right.is<Symbol>()) {
    return std::pair{&left.as<Symbol>()->text, &right.as<Symbol>()->text};
  }
  return std::nullopt;
}

// Only two Integers, or two Dates, give a pair of numbers.
std::optional<std::pair<ir::Number, ir::Number>> number_pair(const Value& left,
                                                             const Value& right) {
  if (left.is<Integer>() && right.is<Integer>()) {
    return std::pair{*left.as<Integer>(), *right.as<Integer>()};
  }
  if (left.is<Date>() && right.is<Date>()) {
    return std::pair{left.as<Date>()->day, right.as<Date>()->day};
  }
  return std::nullopt;
}

bool are_equal_arrays(Machine& machine, Array& left, Array& right, Comparison compare) {
  if (left.items(machine).size() != right.items(machine).size()) {
    return false;
  }

  for (std::size_t index = 0;
       index < std::min(left.items(machine).size(), right.items(machine).size()); ++index) {
    machine.spend(1);
    if (!compare(machine, Value(left.items(machine)[index]), Value(right.items(machine)[index]))) {
      return false;
    }
  }
  return true;
}

bool are_equal_hashes(Machine& machine, const Hash& left, const Hash& right, Comparison compare) {
  if (left.entries().size() != right.entries().size()) {
    return false;
  }

  // The loop goes by index, since a user's `==` can change the hash.
  // NOLINTNEXTLINE(modernize-loop-convert)
  for (std::size_t index = 0; index < left.entries().size(); ++index) {
    const auto [key, value] = left.entries()[index];
    const std::optional<Value> other = right.find(machine, key);
    if (!other || !compare(machine, value, *other)) {
      return false;
    }
  }
  return true;
}

// `==` and `eql?` have this much in common. The result is empty where the class's own method must
// answer.
std::optional<bool> compare_builtins(Machine& machine, const Value& left, const Value& right,
                                     Comparison compare) {
  if (const auto texts = text_pair(left, right)) {
    machine.spend(std::ssize(texts->first->literals()) / Budget::copied_bytes_per_step);
    return are_equal(machine.witness(), *texts->first, *texts->second);
  }
  if (const auto numbers = number_pair(left, right)) {
    return machine.witness().equal(numbers->first, numbers->second);
  }
  if (left.is_nil() || left.is<bool>() || left.is<String>() || left.is<Symbol>()) {
    return is_same(machine, left, right);
  }
  if (!left.is<Array>() && !left.is<Hash>()) {
    return std::nullopt;
  }

  if (left.as<Object>() == right.as<Object>()) {
    return true;
  }

  const Machine::NestingLevel level(machine);
  if (left.is<Array>()) {
    return right.is<Array>() &&
           are_equal_arrays(machine, *left.as<Array>(), *right.as<Array>(), compare);
  }
  return right.is<Hash>() &&
         are_equal_hashes(machine, *left.as<Hash>(), *right.as<Hash>(), compare);
}

ir::Number expect_order(Machine& machine, const Value& left, const Value& right) {
  const std::optional<ir::Number> order = order_of(machine, left, right);
  if (!order) {
    const bool is_shown = right.is<Integer>() || right.is<Float>();
    const ir::Text other = is_shown ? inspect(machine, right) : type_name(machine, right);
    machine.raise(
        "ArgumentError",
        ir::Text("comparison of " + machine.class_of(left).name + " with ") + other + " failed");
  }
  return *order;
}

bool is_one_date(Machine& machine, const Date& left, const Date& right) {
  if (left.identity == right.identity) {
    return true;
  }
  if (!machine.witness().equal(left.day, right.day)) {
    return false;
  }

  if (!machine.unrolls_spans) {
    throw SpansRefused{};
  }
  machine.refuse("pwc cannot tell whether these two equal Dates are one object", "use `==`");
}

bool is_one_object(const Object& left, const Object& right) {
  if (&left != &right && (left.is_stand_in || right.is_stand_in) && left.tag == right.tag) {
    throw SpansRefused{};
  }
  return &left == &right;
}

ir::Text text_from(Machine& machine, const Value& value, std::string_view method) {
  const String* string = machine.send(value, method).as<String>();
  if (string == nullptr) {
    machine.raise("TypeError",
                  fmt::format("{}#{} must give a String", type_name(machine, value), method));
  }
  return string->text;
}

}  // namespace

bool is_same(Machine& machine, const Value& left, const Value& right) {
  if (left.is<Symbol>() && right.is<Symbol>()) {
    return are_equal(machine.witness(), left.as<Symbol>()->text, right.as<Symbol>()->text);
  }
  if (left.is<Date>() && right.is<Date>()) {
    return is_one_date(machine, *left.as<Date>(), *right.as<Date>());
  }
  if (const auto numbers = number_pair(left, right)) {
    return machine.witness().equal(numbers->first, numbers->second);
  }
  if (left.is<Float>() && right.is<Float>()) {
    return machine.witness().equal(left.as<Float>()->bits, right.as<Float>()->bits);
  }
  if (left.is<Rational>() && right.is<Rational>()) {
    if (is_equal(machine, left, right)) {
      machine.refuse("pwc cannot tell whether these two equal Rationals are one object",
                     "use `==`");
    }
    return false;
  }
  if (left.is<bool>() && right.is<bool>()) {
    return left.is_truthy() == right.is_truthy();
  }
  if (left.is_nil()) {
    return right.is_nil();
  }
  return left.is<Object>() && right.is<Object>() &&
         is_one_object(*left.as<Object>(), *right.as<Object>());
}

bool is_equal(Machine& machine, const Value& left, const Value& right) {
  const std::optional<bool> answer = compare_builtins(machine, left, right, is_equal);
  return answer ? *answer : machine.send(left, "==", {right}).is_truthy();
}

bool is_same_key(Machine& machine, const Value& left, const Value& right) {
  if (const std::optional<bool> answer = compare_builtins(machine, left, right, is_same_key)) {
    return *answer;
  }
  return !left.is<Integer>() && machine.send(left, "eql?", {right}).is_truthy();
}

bool is_case_equal(Machine& machine, const Value& pattern, const Value& value) {
  const std::optional<bool> answer = compare_builtins(machine, pattern, value, is_equal);
  return answer ? *answer : machine.send(pattern, "===", {value}).is_truthy();
}

std::optional<ir::Number> order_of(Machine& machine, const Value& left, const Value& right) {
  ir::Algebra& algebra = machine.algebra();

  if (const auto texts = text_pair(left, right)) {
    return order_of(machine.witness(), *texts->first, *texts->second);
  }

  if (const auto numbers = number_pair(left, right)) {
    constexpr std::int64_t safe = INT64_MAX / 2;
    const auto [first, second] = *numbers;

    // One node serves `<`, `==` and `>`, where it cannot overflow.
    if (machine.witness().bounds(first).within(-safe, safe) &&
        machine.witness().bounds(second).within(-safe, safe)) {
      return algebra.subtract(first, second);
    }
    return algebra.subtract(algebra.less(second, first), algebra.less(first, second));
  }

  const Value answer = machine.send(left, "<=>", {right});
  if (answer.is<Float>() || answer.is<Rational>()) {
    return order_of(machine, answer, 0);
  }
  return answer.is<Integer>() ? std::optional(*answer.as<Integer>()) : std::nullopt;
}

bool is_less(Machine& machine, const Value& left, const Value& right) {
  return machine.witness().less(expect_order(machine, left, right), 0);
}

bool is_greater(Machine& machine, const Value& left, const Value& right) {
  return machine.witness().less(0, expect_order(machine, left, right));
}

ir::Text to_text(Machine& machine, const Value& value) {
  if (const auto* string = value.as<String>()) {
    machine.spend(std::ssize(string->text.literals()) / Budget::copied_bytes_per_step);
    return string->text;
  }
  if (const auto* integer = value.as<Integer>()) {
    return machine.texts().digits(*integer);
  }
  if (const auto* symbol = value.as<Symbol>()) {
    return symbol->text;
  }
  if (value.is<bool>()) {
    return value.is_truthy() ? "true" : "false";
  }

  expect_set(machine, value);
  return value.is_nil() ? ir::Text() : text_from(machine, value, "to_s");
}

ir::Text inspect(Machine& machine, const Value& value) {
  return text_from(machine, value, "inspect");
}

std::string type_name(Machine& machine, const Value& value) {
  if (value.is_nil()) {
    return "nil";
  }
  if (value.is<bool>()) {
    return value.is_truthy() ? "true" : "false";
  }

  const Class* type = &machine.class_of(value);
  while (type->name.empty()) {
    type = type->parent;
  }
  return type->name;
}

}  // namespace pwc::frontend::pbc
