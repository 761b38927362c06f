#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <numeric>

#include "compiler/frontend/pbc/builtins/text/long_hex.h"
#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/partial/text_rules.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace string_numbers {

// The reader takes as much of a number as there is at the start of a string.
class Reader {
 public:
  Reader(Machine& machine, std::string_view string) : machine_(machine), rest_(string) {
    while (!rest_.empty() && unicode::is_space(rest_.front())) {
      rest_.remove_prefix(1);
    }
  }

  // The sign is "-" or "".
  std::string sign() { return take("+-") == '-' ? "-" : ""; }

  // The result is the base that a prefix such as `0x` names, or 0 unless its letter is in
  // `letters`.
  int prefix(std::string_view letters) {
    const char letter = rest_.size() > 1 ? static_cast<char>(rest_[1] | 0x20) : '\0';
    if (!rest_.starts_with('0') || letters.find(letter) == std::string::npos) {
      return 0;
    }

    rest_.remove_prefix(2);
    return base_of(letter);
  }

  bool starts_with_zero() const { return rest_.starts_with('0'); }

  // The single underscores that may stand between digits are dropped.
  std::string digits(int base = 10) {
    std::string found;
    while (is_digit_at(0, base) ||
           (!found.empty() && rest_.starts_with('_') && is_digit_at(1, base))) {
      if (rest_.front() != '_') {
        found += rest_.front();
      }
      rest_.remove_prefix(1);
    }
    return found;
  }

  // The result is empty unless both `mark` and digits after it are there.
  std::string digits_after(char mark) {
    if (!rest_.starts_with(mark) || !is_digit_at(1, 10)) {
      return "";
    }

    rest_.remove_prefix(1);
    return digits();
  }

  // The exponent comes with its sign, and is "0" if there is none.
  std::string exponent() {
    if (take("eE") == '\0') {
      return "0";
    }

    const std::string its_sign = sign();
    return its_sign + "0" + digits();
  }

  std::int64_t integer(const std::string& numeral, int base = 10) const {
    std::int64_t value = 0;
    const auto result =
        std::from_chars(numeral.data(), numeral.data() + numeral.size(), value, base);
    if (result.ec == std::errc::result_out_of_range) {
      machine_.refuse("this number does not fit in 64 bits", "keep it as a string");
    }
    return value;
  }

  static int base_of(char letter) {
    switch (letter) {
      case 'b':
        return 2;
      case 'o':
        return 8;
      case 'd':
        return 10;
      default:
        return 16;
    }
  }

 private:
  char take(std::string_view characters) {
    if (rest_.empty() || characters.find(rest_.front()) == std::string::npos) {
      return '\0';
    }

    const char taken = rest_.front();
    rest_.remove_prefix(1);
    return taken;
  }

  bool is_digit_at(std::size_t position, int base) const {
    if (position >= rest_.size()) {
      return false;
    }

    const char digit = rest_[position];
    return unicode::is_digit(digit)
               ? digit - '0' < base
               : unicode::is_ascii_letter(digit) && (digit | 0x20) - 'a' + 10 < base;
  }

  Machine& machine_;
  std::string_view rest_;
};

// The digits are in `base`, unless a prefix among `letters` names another. Base 0 is 8 after a
// zero, or else 10.
Value read_integer(const Call& call, int base, std::string_view letters) {
  Reader reader(call.machine, self_string(call));
  const std::string sign = reader.sign();

  if (const int named = reader.prefix(letters); named != 0) {
    base = named;
  } else if (base == 0) {
    base = reader.starts_with_zero() ? 8 : 10;
  }
  return reader.integer(sign + reader.digits(base), base);
}

Value plain_to_integer(Call& call) {
  const std::int64_t base = call.size() > 0 ? call.integer(0) : 10;
  if (base < 0 || base == 1 || base > 36) {
    call.machine.raise("ArgumentError", "invalid radix " + std::to_string(base));
  }

  std::string letters = "bodx";
  std::erase_if(letters, [&](char letter) { return base != 0 && Reader::base_of(letter) != base; });
  return read_integer(call, static_cast<int>(base), letters);
}

Value to_integer(Call& call) {
  if (!self_text(call).is_constant() && (call.size() == 0 || call.number(0) == 10)) {
    if (const auto number = as_number(call.machine.witness(), self_text(call))) {
      return *number;
    }
  }

  const bool is_hex = call.size() > 0 && call.number(0) == 16;
  const std::optional<Value> long_hex = is_hex ? read_long_hex(call) : std::nullopt;
  return long_hex ? *long_hex : lift(call, plain_to_integer);
}

Value hex(Call& call) {
  call.arguments = {16};
  return to_integer(call);
}

Value oct(Call& call) {
  return read_integer(call, 8, "bodx");
}

Value to_float(Call& call) {
  Reader reader(call.machine, self_string(call));
  const std::string sign = reader.sign();
  const std::string whole = reader.digits();
  const std::string fraction = reader.digits_after('.');
  if (whole.empty() && fraction.empty()) {
    return Float::of(0);
  }

  const std::string numeral = sign + whole + "." + fraction + "e" + reader.exponent();
  return Float::of(std::strtod(numeral.c_str(), nullptr));
}

Value to_rational(Call& call) {
  Reader reader(call.machine, self_string(call));
  const std::string sign = reader.sign();
  const std::string whole = reader.digits();
  const std::string fraction = reader.digits_after('.');
  if (whole.empty() && fraction.empty()) {
    return Rational{0, 1};
  }

  // Past twenty zeros, any number is too large already.
  const std::int64_t exponent =
      std::clamp<std::int64_t>(reader.integer(reader.exponent()), -99, 99);
  const std::int64_t shift = exponent - std::ssize(fraction);
  const auto zeros = [](std::int64_t count) {
    return std::string(std::clamp<std::int64_t>(count, 0, 20), '0');
  };

  const std::string divisor = reader.digits_after('/');
  const std::int64_t numerator = reader.integer(sign + whole + fraction + zeros(shift));
  const std::int64_t denominator =
      reader.integer((divisor.empty() ? "1" : divisor) + zeros(-shift));
  if (denominator == 0) {
    call.machine.raise("ZeroDivisionError", "divided by 0");
  }

  const std::int64_t common = std::gcd(numerator % denominator, denominator);
  return Rational{numerator / common, denominator / common};
}

Value ordinal(Call& call) {
  const std::string& string = self_text(call).expect_constant();
  if (string.empty()) {
    call.machine.raise("ArgumentError", "empty string");
  }
  return unicode::code_at(string, 0);
}

Value checksum(Call& call) {
  std::int64_t sum = 0;
  for (const char byte : self_string(call)) {
    sum += static_cast<unsigned char>(byte);
  }

  const std::int64_t bits = call.size() > 0 ? call.integer(0) : 16;
  return bits > 0 && bits < 63 ? sum % (std::int64_t{1} << bits) : sum;
}

void add_tables(Library& library) {
  library.define_class("String").methods.add({
      {"to_i", to_integer, {0, 1}},
      {"hex", hex, 0},
      {"oct", oct, 0, Trait::Pure},
      {"to_f", to_float, 0, Trait::Pure},
      {"to_r", to_rational, 0, Trait::Pure},
      {"ord", ordinal, 0, Trait::Pure},
      {"sum", checksum, {0, 1}, Trait::Pure},
  });
}

}  // namespace string_numbers
}  // namespace

void add_string_numbers(Library& library) {
  string_numbers::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
