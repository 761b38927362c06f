#include "compiler/frontend/oozie/el/operators.h"

#include <cmath>

#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/el/symbolic.h"

namespace pwc::frontend::oozie::el {
namespace {

constexpr std::int64_t max_denominator = 1'000'000'000;

// A Real that depends on the run is exact, which a double is not. The two differ only where
// rounding in the sixteenth digit would show.
struct Fraction {
  ir::Number numerator;
  std::int64_t denominator = 1;
};

[[noreturn]] void give_up_arithmetic() {
  throw Inexpressible{"this arithmetic on a number that changes from run to run"};
}

bool is_either(Value::Kind kind, const Value& left, const Value& right) {
  return left.kind == kind || right.kind == kind;
}

Fraction to_fraction(const Value& number) {
  if (number.kind == Value::Kind::Integer || !number.is_constant()) {
    return {number.number, number.denominator};
  }

  for (std::int64_t denominator = 1; denominator <= max_denominator; denominator *= 10) {
    const double numerator = std::round(number.real * static_cast<double>(denominator));
    if (std::abs(numerator) < 1e15 && numerator / static_cast<double>(denominator) == number.real) {
      return {static_cast<std::int64_t>(numerator), denominator};
    }
  }
  give_up_arithmetic();
}

Value from_fraction(Fraction fraction) {
  if (fraction.denominator > max_denominator) {
    give_up_arithmetic();
  }
  if (fraction.numerator.is_constant()) {
    return Value::of_real(static_cast<double>(*fraction.numerator.constant()) /
                          static_cast<double>(fraction.denominator));
  }
  return {Value::Kind::Real, fraction.numerator, fraction.denominator};
}

double on_doubles(char symbol, double left, double right) {
  switch (symbol) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '/':
      return left / right;
    default:
      return std::fmod(left, right);
  }
}

// The remainder has the sign of the dividend.
ir::Number java_remainder(ir::Algebra& algebra, ir::Number dividend, ir::Number divisor) {
  if (divisor == ir::Number(0)) {
    throw EvaluationError{"this divides by zero", "0"};
  }

  const auto magnitude = [&](ir::Number number) {
    return algebra.maximum(number, algebra.multiply(number, -1));
  };
  const ir::Number sign = select(algebra, algebra.less(dividend, 0), -1, 1);
  return algebra.multiply(sign, algebra.modulo(magnitude(dividend), magnitude(divisor)));
}

ir::Number on_integers(ir::Algebra& algebra, char symbol, ir::Number left, ir::Number right) {
  switch (symbol) {
    case '+':
      return algebra.add(left, right);
    case '-':
      return algebra.subtract(left, right);
    case '*':
      return algebra.multiply(left, right);
    default:
      return java_remainder(algebra, left, right);
  }
}

Fraction reciprocal(Fraction fraction) {
  const std::int64_t divisor = fraction.numerator.constant().value_or(0);
  if (divisor == 0 || divisor < -max_denominator || divisor > max_denominator) {
    give_up_arithmetic();
  }
  return {divisor < 0 ? -fraction.denominator : fraction.denominator, std::abs(divisor)};
}

Fraction on_fractions(ir::Algebra& algebra, char symbol, Fraction left, Fraction right) {
  if (symbol == '/') {
    right = reciprocal(right);
  }

  const std::int64_t denominator = left.denominator * right.denominator;
  if (symbol == '*' || symbol == '/') {
    return {algebra.multiply(left.numerator, right.numerator), denominator};
  }
  return {on_integers(algebra, symbol, algebra.multiply(left.numerator, right.denominator),
                      algebra.multiply(right.numerator, left.denominator)),
          denominator};
}

Value arithmetic(ir::Program& program, char symbol, const Value& left, const Value& right) {
  const Value one = to_number(program, left);
  const Value other = to_number(program, right);

  if (symbol != '/' && !is_either(Value::Kind::Real, one, other)) {
    return Value::of_integer(on_integers(program.algebra(), symbol, one.number, other.number));
  }
  if (one.is_constant() && other.is_constant()) {
    return Value::of_real(on_doubles(symbol, to_double(program, one), to_double(program, other)));
  }
  return from_fraction(
      on_fractions(program.algebra(), symbol, to_fraction(one), to_fraction(other)));
}

// If either value is a number, this gives two integers that compare as the values do.
std::optional<std::pair<ir::Number, ir::Number>> as_numbers(ir::Program& program, const Value& left,
                                                            const Value& right) {
  if (!is_either(Value::Kind::Real, left, right)) {
    if (!is_either(Value::Kind::Integer, left, right)) {
      return std::nullopt;
    }
    return std::pair(to_integer(program, left), to_integer(program, right));
  }

  if (left.is_constant() && right.is_constant()) {
    const double one = to_double(program, left);
    const double other = to_double(program, right);
    return std::pair<ir::Number, ir::Number>(one <= other ? 0 : 1, one < other ? 1 : 0);
  }

  const Fraction one = to_fraction(to_number(program, left));
  const Fraction other = to_fraction(to_number(program, right));
  return std::pair(program.algebra().multiply(one.numerator, other.denominator),
                   program.algebra().multiply(other.numerator, one.denominator));
}

ir::Number values_equal(ir::Program& program, const Value& left, const Value& right) {
  if (is_either(Value::Kind::Null, left, right)) {
    return left.kind == right.kind ? 1 : 0;
  }
  if (const auto numbers = as_numbers(program, left, right)) {
    return program.algebra().equal(numbers->first, numbers->second);
  }
  if (is_either(Value::Kind::Boolean, left, right)) {
    const ir::Number one = to_boolean(program, left);
    return program.algebra().equal(one, to_boolean(program, right));
  }
  return texts_equal(program, left.text, right.text);
}

ir::Number value_less(ir::Program& program, const Value& left, const Value& right) {
  if (const auto numbers = as_numbers(program, left, right)) {
    return program.algebra().less(numbers->first, numbers->second);
  }

  const ir::Text one = to_text(program, left);
  return text_less(program, one, to_text(program, right));
}

ir::Number order(ir::Program& program, std::string_view symbol, const Value& left,
                 const Value& right) {
  const bool allows_equal = symbol.ends_with('=');
  if (is_either(Value::Kind::Null, left, right)) {
    return allows_equal && left.kind == right.kind ? 1 : 0;
  }

  // `a <= b` is `!(b < a)`.
  const bool is_swapped = symbol.starts_with('>') != allows_equal;
  const ir::Number is_less =
      is_swapped ? value_less(program, right, left) : value_less(program, left, right);
  return allows_equal ? negation(program.algebra(), is_less) : is_less;
}

}  // namespace

Value apply_unary(ir::Program& program, std::string_view symbol, const Value& operand) {
  if (symbol == "!") {
    return Value::of_boolean(negation(program.algebra(), to_boolean(program, operand)));
  }
  if (symbol == "-") {
    return arithmetic(program, '*', operand, Value::of_integer(-1));
  }

  const bool is_text = operand.kind == Value::Kind::String || operand.kind == Value::Kind::Null;
  return Value::of_boolean(is_text ? text_is_empty(program, operand.text) : 0);
}

Value apply_binary(ir::Program& program, std::string_view symbol, const Value& left,
                   const Value& right) {
  if (symbol == "+=") {
    const ir::Text head = to_text(program, left);
    return Value::of_string(head + to_text(program, right));
  }
  if (symbol == "==") {
    return Value::of_boolean(values_equal(program, left, right));
  }
  if (symbol == "!=") {
    return Value::of_boolean(negation(program.algebra(), values_equal(program, left, right)));
  }
  if (symbol.starts_with('<') || symbol.starts_with('>')) {
    return Value::of_boolean(order(program, symbol, left, right));
  }
  return arithmetic(program, symbol.front(), left, right);
}

Value merge(ir::Program& program, ir::Number condition, const Value& then, const Value& otherwise) {
  ir::Algebra& algebra = program.algebra();

  const bool is_integral = then.kind == Value::Kind::Integer || then.kind == Value::Kind::Boolean;
  if (is_integral && then.kind == otherwise.kind) {
    return {then.kind, select(algebra, condition, then.number, otherwise.number)};
  }

  TimeMeaning meaning;
  if (then.meaning.kind == otherwise.meaning.kind) {
    meaning.kind = then.meaning.kind;
    for (std::size_t index = 0; index < meaning.operands.size(); ++index) {
      meaning.operands[index] = select(algebra, condition, then.meaning.operands[index],
                                       otherwise.meaning.operands[index]);
    }
  }

  return Value::of_string(
      program.texts().choice(condition, {to_text(program, otherwise), to_text(program, then)}),
      meaning);
}

}  // namespace pwc::frontend::oozie::el
