#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/methods.h"

namespace pwc::frontend::pbc::numbers {
namespace {

using Limits = std::numeric_limits<double>;

// The text has the fewest digits that read back as the same number, and always a point.
std::string shortest_text(double real) {
  if (std::isnan(real)) {
    return "NaN";
  }
  if (std::isinf(real)) {
    return real < 0 ? "-Infinity" : "Infinity";
  }

  const double size = std::fabs(real);
  const bool is_large = size >= 1e15 && size == std::trunc(size);
  const bool is_plain = size == 0 || (size >= 1e-4 && !is_large);
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;

  std::array<char, 40> buffer{};
  std::string text(buffer.begin(), std::to_chars(buffer.begin(), buffer.end(), real, format).ptr);

  if (text.find('.') == std::string::npos) {
    text.insert(is_plain ? text.size() : text.find('e'), ".0");
  }
  return text;
}

Value float_text(Call& call) {
  return call.machine.string(shortest_text(to_double(call.self)));
}

Value is_nan(Call& call) {
  return std::isnan(to_double(call.self));
}

Value next_float(Call& call) {
  return Float::of(std::nextafter(to_double(call.self), Limits::infinity()));
}

Value previous_float(Call& call) {
  return Float::of(std::nextafter(to_double(call.self), -Limits::infinity()));
}

}  // namespace

void add_float(Library& library) {
  BuiltinClass& type = library.define_class("Float");

  type.methods.add({
      {"to_s inspect", float_text, 0, Trait::Pure},
      {"nan?", is_nan, 0, Trait::Pure},
      {"next_float", next_float, 0, Trait::Pure},
      {"prev_float", previous_float, 0, Trait::Pure},
  });

  const std::initializer_list<std::pair<std::string_view, Value>> constants = {
      {"INFINITY", Float::of(Limits::infinity())},
      {"NAN", Float::of(Limits::quiet_NaN())},
      {"EPSILON", Float::of(Limits::epsilon())},
      {"MAX", Float::of(Limits::max())},
      {"MIN", Float::of(Limits::min())},
      {"DIG", Limits::digits10},
      {"MANT_DIG", Limits::digits},
      {"RADIX", Limits::radix},
      {"MAX_EXP", Limits::max_exponent},
      {"MIN_EXP", Limits::min_exponent},
      {"MAX_10_EXP", Limits::max_exponent10},
      {"MIN_10_EXP", Limits::min_exponent10},
  };
  for (const auto& constant : constants) {
    type.constants[constant.first] = [value = constant.second](Machine&) { return value; };
  }
}

}  // namespace pwc::frontend::pbc::numbers
