#include "compiler/frontend/oozie/el/coercion.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/core.h>

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/ir/without_holes.h"
#include "runtime/el/java_text.h"
#include "runtime/plan/describe.h"

namespace pwc::frontend::oozie::el {
namespace {

[[noreturn]] void refuse_conversion(ir::Program& program, const Value& value,
                                    std::string_view wanted) {
  const std::string text = shown(program, to_text(program, value));
  EvaluationError error{fmt::format("`{}` is not {}", text, wanted), text};

  if (text.starts_with("${") && text.find_first_not_of("${}YEARMONTHDUI") == std::string::npos) {
    error.help = fmt::format(
        "a time field is only filled in when the template is evaluated a second time: "
        "write `${{\"$\"}}{{{} + 0}}`",
        text.substr(2, text.size() - 3));
  }
  throw EvaluationError(error);
}

std::int64_t cut_toward_zero(double value) {
  constexpr double bound = 9e18;
  return std::isnan(value) ? 0 : static_cast<std::int64_t>(std::clamp(value, -bound, bound));
}

ir::Text real_to_text(ir::Program& program, const Value& value) {
  if (value.is_constant()) {
    return pwc::el::format_java_double(value.real);
  }

  const std::optional<ir::Text> text = tabulate(program, value.number, [&](std::int64_t numerator) {
    return pwc::el::format_java_double(static_cast<double>(numerator) /
                                       static_cast<double>(value.denominator));
  });
  if (!text) {
    throw Inexpressible{"a fraction that changes from run to run, written as text"};
  }
  return *text;
}

}  // namespace

ir::Text to_text(ir::Program& program, const Value& value) {
  if (value.kind == Value::Kind::Map) {
    throw Inexpressible{"a whole map as text"};
  }
  if (value.is_deferred()) {
    return value.text;
  }

  switch (value.kind) {
    case Value::Kind::Boolean:
      return program.texts().choice(value.number, {"false", "true"});
    case Value::Kind::Integer:
      return program.texts().digits(value.number);
    case Value::Kind::Real:
      return real_to_text(program, value);
    default:
      return value.text;
  }
}

ir::Number to_boolean(ir::Program& program, const Value& value) {
  if (value.kind == Value::Kind::Boolean) {
    return value.number;
  }
  if (value.kind == Value::Kind::Integer || value.kind == Value::Kind::Real) {
    refuse_conversion(program, value, "true or false");
  }

  const ir::Text lower = transform(program, value.text, false, [](std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
    return text;
  });
  return texts_equal(program, lower, "true");
}

ir::Number to_integer(ir::Program& program, const Value& value) {
  if (value.kind == Value::Kind::Integer) {
    return value.number;
  }
  if (value.kind == Value::Kind::Real) {
    return value.is_constant()
               ? cut_toward_zero(value.real)
               : truncating_quotient(program.algebra(), value.number, value.denominator);
  }

  std::optional<ir::Number> number;
  if (!value.text.is_constant()) {
    number = text_as_integer(program, value.text);
  } else if (value.kind != Value::Kind::Boolean) {
    number = value.text.literals().empty() ? 0 : parse_integer(ir::without_holes(value.text));
  }

  if (!number) {
    refuse_conversion(program, value, "an integer");
  }
  return *number;
}

Value to_number(ir::Program& program, const Value& value) {
  if (value.kind == Value::Kind::Integer || value.kind == Value::Kind::Real) {
    return value;
  }

  if (value.is_constant() && value.text.literals().find_first_of(".eE") != std::string::npos) {
    return Value::of_real(to_double(program, value));
  }
  return Value::of_integer(to_integer(program, value));
}

double to_double(ir::Program& program, const Value& value) {
  if (value.kind == Value::Kind::Real) {
    return value.real;
  }
  if (value.kind != Value::Kind::String || value.text.literals().empty()) {
    return static_cast<double>(to_integer(program, value).expect_constant());
  }

  const std::optional<double> parsed = pwc::el::parse_java_double(ir::without_holes(value.text));
  if (!parsed) {
    refuse_conversion(program, value, "a number");
  }
  return *parsed;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return pwc::el::parse_java_integer(text);
}

std::string shown(ir::Program& program, const ir::Text& text) {
  return text.is_constant()
             ? text.expect_constant()
             : plan::describe_briefly(program.plan().expressions, program.texts().store(text));
}

}  // namespace pwc::frontend::oozie::el
