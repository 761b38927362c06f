// Kernel's `Integer()`, `Float()` and `Rational()` take only a string that is all number.

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <string>

#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/builtins/numbers/methods.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::numbers {
namespace {

constexpr int max_radix = 36;

// A numeral is taken apart from the left.
class Numeral {
 public:
  explicit Numeral(std::string_view text) {
    constexpr std::string_view spaces = " \t\n\v\f\r";
    rest_ = text.substr(0, text.find_last_not_of(spaces) + 1);
    rest_.remove_prefix(std::min(rest_.find_first_not_of(spaces), rest_.size()));
  }

  bool at_end() const { return rest_.empty(); }

  // `word` is in lower case, and matches either case.
  bool take(std::string_view word) {
    const auto lower = [](unsigned char c) { return std::tolower(c); };
    const bool is_there = std::ranges::equal(rest_.substr(0, word.size()), word, {}, lower);

    rest_.remove_prefix(is_there ? word.size() : 0);
    return is_there;
  }

  // The sign is "-" or "".
  std::string take_sign() { return !take("+") && take("-") ? "-" : ""; }

  // The single underscores that may stand between digits are dropped.
  std::string take_digits(int radix = 10) {
    std::string digits;

    while (has_digit_at(0, radix)) {
      digits += rest_.front();
      rest_.remove_prefix(rest_.substr(1).starts_with('_') && has_digit_at(2, radix) ? 2 : 1);
    }
    return digits;
  }

  // A prefix such as `0x` gives the radix if it agrees with `wanted`, where 0 is any.
  int take_radix(int wanted) {
    using Prefix = std::pair<std::string_view, int>;

    for (const auto& [prefix, radix] : {Prefix{"0x", 16}, {"0b", 2}, {"0o", 8}, {"0d", 10}}) {
      if ((wanted == 0 || wanted == radix) && take(prefix)) {
        return radix;
      }
    }
    if (wanted != 0) {
      return wanted;
    }
    return rest_.starts_with('0') ? 8 : 10;
  }

 private:
  bool has_digit_at(std::size_t index, int radix) const {
    int digit = 0;
    return index < rest_.size() &&
           std::from_chars(&rest_[index], &rest_[index] + 1, digit, radix).ec == std::errc();
  }

  std::string_view rest_;
};

[[noreturn]] void raise_invalid(const Call& call, const std::string& function) {
  call.machine.raise("ArgumentError",
                     "invalid value for " + function + "(): " + inspect(call.machine, call[0]));
}

[[noreturn]] void raise_inconvertible(const Call& call, const Value& value) {
  call.machine.raise("TypeError", "can't convert " + type_name(call.machine, value) + " into " +
                                      std::string(call.name));
}

std::string spent_string(const Call& call) {
  std::string text = call.string(0);
  call.machine.spend(std::ssize(text) / 4);
  return text;
}

std::int64_t parse_digits(Machine& machine, const std::string& digits, int radix = 10) {
  std::int64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value, radix).ec !=
      std::errc()) {
    refuse_overflow(machine);
  }
  return value;
}

Value parse_integer(Call& call) {
  const std::int64_t wanted = call[1].is_nil() ? 0 : call.integer(1);
  if (wanted < 0) {
    call.machine.refuse("pwc's `Integer()` takes no negative radix", "give a radix from 2 to 36");
  }
  if (wanted == 1 || wanted > max_radix) {
    call.machine.raise("ArgumentError", "invalid radix " + std::to_string(wanted));
  }

  const std::string text = spent_string(call);
  Numeral numeral(text);
  const std::string sign = numeral.take_sign();
  const int radix = numeral.take_radix(static_cast<int>(wanted));
  const std::string digits = numeral.take_digits(radix);

  if (digits.empty() || !numeral.at_end()) {
    raise_invalid(call, "Integer");
  }
  return parse_digits(call.machine, sign + digits, radix);
}

// `text` spells `number`. A leading zero would make it octal.
bool never_starts_with_zero(Machine& machine, const ir::Text& text, Integer number) {
  std::size_t padded_size = text.literals().size();
  for (const ir::Text::Hole& hole : text.holes()) {
    const auto* digits = std::get_if<plan::Digits>(&hole.piece);
    if (digits == nullptr) {
      return false;
    }
    padded_size += std::max<std::size_t>(digits->width, 1);
  }

  const std::int64_t least = machine.witness().bounds(number).low;
  const bool is_unpadded = padded_size == 1;
  return is_unpadded || (least > 0 && std::to_string(least).size() >= padded_size);
}

Value integer_of_string(Call& call) {
  const ir::Text& text = call.text(0);
  const bool is_decimal = call[1].is<Integer>() && call.number(1) == Integer(10);

  if (!text.is_constant() && (is_decimal || call[1].is_nil())) {
    const std::optional<Integer> number = as_number(call.machine.witness(), text);
    if (number && (is_decimal || never_starts_with_zero(call.machine, text, *number))) {
      return *number;
    }
  }
  return lift(call, parse_integer);
}

Value convert_to_integer(Call& call) {
  if (call[0].is<String>()) {
    return integer_of_string(call);
  }
  if (!call[1].is_nil()) {
    call.machine.raise("ArgumentError", "base specified for non string value");
  }

  for (const std::string_view method : {"to_int", "to_i"}) {
    if (!call[0].is_nil() && call.machine.responds_to(call[0], method)) {
      return call.machine.send(call[0], method);
    }
  }
  raise_inconvertible(call, call[0]);
}

Value parse_float(Call& call) {
  const std::string text = spent_string(call);
  Numeral numeral(text);
  std::string plain = numeral.take_sign();

  if (numeral.take("0x")) {
    call.machine.refuse("pwc's `Float()` does not read hexadecimal", "use `Integer(text).to_f`");
  }

  std::string digits = numeral.take_digits();
  plain += digits;
  if (numeral.take(".")) {
    digits = numeral.take_digits();
    plain += "." + digits;
  }
  if (!digits.empty() && numeral.take("e")) {
    plain += "e" + numeral.take_sign();
    digits = numeral.take_digits();
    plain += digits;
  }

  if (digits.empty() || !numeral.at_end()) {
    raise_invalid(call, "Float");
  }
  return Float::of(std::strtod(plain.c_str(), nullptr));
}

Value convert_to_float(Call& call) {
  if (call[0].is<String>()) {
    return lift(call, parse_float);
  }
  if (call[0].is_nil() || !call.machine.responds_to(call[0], "to_f")) {
    raise_inconvertible(call, call[0]);
  }
  return call.machine.send(call[0], "to_f");
}

Value parse_rational(Call& call) {
  Machine& machine = call.machine;
  const std::string text = spent_string(call);
  Numeral numeral(text);

  const std::string sign = numeral.take_sign();
  const std::string whole = numeral.take_digits();
  const std::string fraction = numeral.take(".") ? numeral.take_digits() : "";
  const std::string divisor = numeral.take("/") ? numeral.take_digits() : "1";

  if (whole.empty() && fraction.empty()) {
    raise_invalid(call, "convert");
  }
  if (numeral.take("e") || numeral.take(".")) {
    machine.refuse("pwc's `Rational()` reads only forms such as \"3\", \"1.5\" and \"1/3\"");
  }
  if (divisor.empty() || !numeral.at_end()) {
    raise_invalid(call, "convert");
  }

  const std::int64_t scale = power(machine, 10, std::ssize(fraction));
  return make_ratio(machine, parse_digits(machine, sign + whole + fraction),
                    product(machine, parse_digits(machine, divisor), scale));
}

Value rational_of(const Call& call, const Value& value) {
  if (value.is<String>()) {
    Call parse{call.machine, {}, call.name, {value}};
    return lift(parse, parse_rational);
  }
  if (value.is_nil() || !call.machine.responds_to(value, "to_r")) {
    raise_inconvertible(call, value);
  }
  return call.machine.send(value, "to_r");
}

Value convert_to_rational(Call& call) {
  const Value numerator = rational_of(call, call[0]);
  if (call.size() == 1) {
    return numerator;
  }
  return call.machine.send(numerator, "/", {rational_of(call, call[1])});
}

// With `exception: false`, a failure gives nil.
template <Function convert>
Value conversion(Call& call) {
  const Value raises = call.take_keywords({"exception"}).front();
  call.self = {};

  if (raises.is_nil() || raises.is_truthy()) {
    return convert(call);
  }
  try {
    return convert(call);
  } catch (const RubyError&) {
    return {};
  }
}

}  // namespace

void add_conversions(Library& library) {
  MethodTable& kernel = library.define_module("Kernel").methods;

  kernel.add({
      {"Integer", conversion<convert_to_integer>, {1, 3}},
      {"Float", conversion<convert_to_float>, {1, 2}},
      {"Rational", conversion<convert_to_rational>, {1, 3}},
  });
  kernel.refuse("Complex BigDecimal", "use an Integer, a Rational or a Float");
}

}  // namespace pwc::frontend::pbc::numbers
