#include "compiler/frontend/pbc/builtins/text/directive.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::strings {
namespace {

__extension__ using Wide = unsigned __int128;

// A plain function gets the value as its receiver, and the directive as its arguments.
ir::Text lift_directive(Machine& machine, Function plain, Trait trait, const Directive& directive,
                        const Value& value) {
  const Value precision = directive.precision ? Value(*directive.precision) : Value();
  const Value result =
      lifted(machine, plain, trait, value,
             {machine.string(directive.flags), directive.width, precision, directive.conversion});
  return expect_text(machine, result);
}

Directive directive_of(const Call& call) {
  return {.flags = call.string(0),
          .width = call.integer(1),
          .precision = call[2].is_nil() ? std::nullopt : std::optional(call.integer(2)),
          .conversion = static_cast<char>(call.integer(3))};
}

std::string filler(std::int64_t width, std::size_t taken, char pad) {
  std::string padding(std::max<std::int64_t>(width - static_cast<std::int64_t>(taken), 0), pad);
  return padding;
}

std::string justified(const Directive& directive, const std::string& string) {
  const std::string spaces = filler(directive.width, unicode::length(string), ' ');
  return directive.has('-') ? string + spaces : spaces + string;
}

std::string sign_of(const Directive& directive, bool is_negative) {
  if (is_negative) {
    return "-";
  }
  if (directive.has('+')) {
    return "+";
  }
  return directive.has(' ') ? " " : "";
}

// Zeros go between the prefix and the digits.
std::string justified_number(const Directive& directive, const std::string& prefix,
                             const std::string& digits) {
  if (directive.has('0') && !directive.has('-')) {
    return prefix + filler(directive.width, prefix.size() + digits.size(), '0') + digits;
  }
  return justified(directive, prefix + digits);
}

std::uint64_t magnitude_of(std::int64_t integer) {
  return integer < 0 ? -static_cast<std::uint64_t>(integer) : integer;
}

int base_of(char conversion) {
  switch (conversion | 0x20) {
    case 'b':
      return 2;
    case 'o':
      return 8;
    case 'x':
      return 16;
    default:
      return 10;
  }
}

Value spell_string(Call& call) {
  const Directive directive = directive_of(call);
  const std::string& string = self_string(call);

  const std::size_t end =
      directive.precision ? unicode::position_of(string, *directive.precision) : string.size();
  return call.machine.string(justified(directive, string.substr(0, end)));
}

Value spell_integer(Call& call) {
  Directive directive = directive_of(call);
  const std::int64_t integer = call.self.as<Integer>()->expect_constant();
  const int base = base_of(directive.conversion);

  if (integer < 0 && base != 10 && !directive.has('+') && !directive.has(' ')) {
    call.machine.refuse("a negative number in two's complement, as `..f01`, is not supported",
                        "add the flag `+` or a space for a minus sign");
  }

  std::array<char, 64> buffer{};
  std::string digits(buffer.data(),
                     std::to_chars(buffer.begin(), buffer.end(), magnitude_of(integer), base).ptr);
  if (directive.conversion == 'X') {
    std::ranges::transform(digits, digits.begin(), [](char digit) { return std::toupper(digit); });
  }

  if (directive.precision) {
    digits = integer == 0 ? "" : digits;
    digits.insert(0, filler(*directive.precision, digits.size(), '0'));
    std::erase(directive.flags, '0');
  }

  std::string prefix = sign_of(directive, integer < 0);
  if (directive.has('#') && base == 8 && !digits.starts_with('0')) {
    prefix += '0';
  } else if (directive.has('#') && integer != 0 && (base == 2 || base == 16)) {
    prefix += {'0', directive.conversion};
  }
  return call.machine.string(justified_number(directive, prefix, digits));
}

// `%f` of an Integer or a Rational is exact, and rounds halves up.
std::string exact_decimal(Rational ratio, std::int64_t precision) {
  const auto denominator = static_cast<std::uint64_t>(ratio.denominator);
  const std::uint64_t numerator = magnitude_of(ratio.numerator.expect_constant());

  std::string digits = "0" + std::to_string(numerator / denominator);
  Wide remainder = numerator % denominator;
  for (std::int64_t place = 0; place < precision; ++place) {
    digits += static_cast<char>('0' + remainder * 10 / denominator);
    remainder = remainder * 10 % denominator;
  }

  if (remainder * 2 >= denominator) {
    const std::size_t raised = digits.find_last_not_of('9');
    ++digits[raised];
    std::fill(digits.begin() + static_cast<std::ptrdiff_t>(raised) + 1, digits.end(), '0');
  }

  if (precision > 0) {
    digits.insert(digits.size() - precision, ".");
  }
  return digits.starts_with('0') ? digits.substr(1) : digits;
}

Value spell_exact(Call& call) {
  const Directive directive = directive_of(call);
  call.machine.spend(directive.precision.value_or(0));

  const Rational ratio =
      call.self.is<Integer>() ? Rational{*call.self.as<Integer>()} : *call.self.as<Rational>();

  return call.machine.string(
      justified_number(directive, sign_of(directive, ratio.numerator.expect_constant() < 0),
                       exact_decimal(ratio, directive.precision.value_or(6))));
}

// Ruby rounds what looks like a tie to the even digit, where printf goes by the exact binary value:
// `%.1f` of 1.05 is 1.0. This moves such a number off the tie, to the side that Ruby takes.
double off_the_tie(double magnitude, char conversion, int precision) {
  constexpr int trusted_digits = 15;

  std::array<char, 32> buffer{};
  std::snprintf(buffer.data(), buffer.size(), "%.*e", trusted_digits - 1, magnitude);
  std::string digits = std::string(buffer.data()).erase(1, 1);
  const int exponent = std::stoi(digits.substr(trusted_digits + 1));
  digits.resize(trusted_digits);

  int kept = precision + 1 + (conversion == 'f' ? exponent : 0);
  if (conversion == 'g' || conversion == 'G') {
    kept = std::max(precision, 1);
  }
  if (kept < 1 || digits.find_last_not_of('0') != static_cast<std::size_t>(kept) ||
      digits[kept] != '5') {
    return magnitude;
  }

  digits[kept] = (digits[kept - 1] - '0') % 2 == 0 ? '4' : '6';
  return std::strtod(("." + digits + "e" + std::to_string(exponent + 1)).c_str(), nullptr);
}

Value spell_float(Call& call) {
  const Directive directive = directive_of(call);
  const double real = call.self.as<Float>()->expect_constant();
  const std::string sign = sign_of(directive, std::signbit(real) && !std::isnan(real));

  if (!std::isfinite(real)) {
    return call.machine.string(justified(directive, sign + (std::isnan(real) ? "NaN" : "Inf")));
  }

  const std::string form = std::string(directive.has('#') ? "%#.*" : "%.*") + directive.conversion;
  const int precision = static_cast<int>(directive.precision.value_or(6));

  const double magnitude = off_the_tie(std::abs(real), directive.conversion, precision);

  // The largest Float has 309 digits.
  std::string digits(precision + 320, '\0');
  digits.resize(std::snprintf(digits.data(), digits.size(), form.c_str(), precision, magnitude));
  return call.machine.string(justified_number(directive, sign, digits));
}

// `Integer("010")` is 8, so only digits that cannot start with a zero are their number.
std::optional<ir::Number> decimal_number(Machine& machine, const ir::Text& text) {
  const std::optional<ir::Number> number =
      text.is_constant() ? std::nullopt : as_number(machine.witness(), text);
  if (!number || text == machine.texts().digits(*number)) {
    return number;
  }

  if (const std::string_view head = text.literal_before(0); !head.empty()) {
    return head.starts_with('0') ? std::nullopt : number;
  }

  const auto& first = std::get<plan::Digits>(text.holes().front().piece);
  const std::int64_t least = machine.witness().bounds(machine.algebra().load(first.number)).low;
  return least > 0 && std::to_string(least).size() >= first.width ? number : std::nullopt;
}

ir::Number integer_of(Machine& machine, const Value& value) {
  if (const Integer* integer = value.as<Integer>()) {
    return *integer;
  }

  if (const String* string = value.as<String>()) {
    if (const std::optional<ir::Number> number = decimal_number(machine, string->text)) {
      return *number;
    }
  }
  return expect_number(machine, machine.send({}, "Integer", {value}));
}

ir::Text format_integer(Machine& machine, const Directive& directive, const Value& value) {
  const ir::Number number = integer_of(machine, value);
  const bool is_decimal = base_of(directive.conversion) == 10 && directive.width <= UINT8_MAX;

  if (is_decimal && !directive.precision && (directive.flags.empty() || directive.flags == "0")) {
    return machine.texts().digits(number, static_cast<int>(directive.width),
                                  directive.has('0') ? '0' : ' ');
  }

  const std::int64_t precision = directive.precision.value_or(0);
  if (is_decimal && precision > 0 && precision <= UINT8_MAX && directive.width == 0 &&
      directive.flags.empty() && machine.witness().bounds(number).low >= 0) {
    return machine.texts().digits(number, static_cast<int>(precision));
  }
  return lift_directive(machine, spell_integer, Trait::Pure, directive, number);
}

ir::Text format_real(Machine& machine, const Directive& directive, const Value& value) {
  if (directive.conversion == 'f' && (value.is<Integer>() || value.is<Rational>())) {
    return lift_directive(machine, spell_exact, Trait::Pure, directive, value);
  }

  const Value real = value.is<Float>() ? value : machine.send({}, "Float", {value});
  return lift_directive(machine, spell_float, Trait::Pure, directive, real);
}

ir::Text format_text(Machine& machine, const Directive& directive, ir::Text text) {
  if (directive.width == 0 && !directive.precision) {
    return text;
  }
  return lift_directive(machine, spell_string, Trait::DigitBlind, directive,
                        machine.string(std::move(text)));
}

ir::Text format_character(Machine& machine, Directive directive, const Value& value) {
  directive.precision = 1;
  if (value.is<String>()) {
    if (!is_equal(machine, machine.send(value, "length"), 1)) {
      machine.raise("ArgumentError", "%c requires a character");
    }
    return format_text(machine, directive, value.as<String>()->text);
  }

  const std::int64_t code = machine.witness().pin(expect_number(machine, value));
  return format_text(machine, directive, character_of(machine, code));
}

}  // namespace

ir::Text apply_directive(Machine& machine, const Directive& directive, const Value& value) {
  const std::int64_t least_size = std::max(directive.width, directive.precision.value_or(0));
  machine.reserve_bytes(least_size, 0);
  machine.spend(1 + least_size / 8);

  switch (directive.conversion) {
    case 's':
      return format_text(machine, directive, to_text(machine, value));
    case 'p':
      return format_text(machine, directive, inspect(machine, value));
    case 'c':
      return format_character(machine, directive, value);
    case 'e':
    case 'E':
    case 'f':
    case 'g':
    case 'G':
      return format_real(machine, directive, value);
    case 'a':
    case 'A':
      machine.refuse("hexadecimal floats, `%a`, are not supported", "use `%e` or `%f`");
    default:
      return format_integer(machine, directive, value);
  }
}

}  // namespace pwc::frontend::pbc::strings
