#include "compiler/frontend/pbc/syntax/numbers.h"

#include <charconv>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <string>

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"

namespace pwc::frontend::pbc::syntax {
namespace {

int read_base(Cursor& cursor) {
  if (cursor.peek() != '0') {
    return 10;
  }

  const char mark = cursor.peek(1);
  if (is_digit(mark) || mark == '_') {
    return 8;
  }
  if (!is_one_of(mark, "xXbBoOdD")) {
    return 10;
  }

  cursor.take(2);
  if (is_one_of(mark, "xX")) {
    return 16;
  }
  if (is_one_of(mark, "bB")) {
    return 2;
  }
  return is_one_of(mark, "oO") ? 8 : 10;
}

// The result is how many digits there were.
std::size_t read_digits(Cursor& cursor, int base, std::string& digits) {
  std::size_t count = 0;

  while (digit_value(cursor.peek()) < base) {
    digits += cursor.peek();
    ++count;
    cursor.take(cursor.peek(1) == '_' && digit_value(cursor.peek(2)) < base ? 2 : 1);
  }

  return count;
}

std::string read_exponent(Cursor& cursor) {
  const std::size_t size = is_one_of(cursor.peek(1), "+-") ? 2 : 1;
  if (!is_one_of(cursor.peek(), "eE") || !is_digit(cursor.peek(size))) {
    return {};
  }

  std::string exponent(cursor.text(cursor.take(size)));
  read_digits(cursor, 10, exponent);
  return exponent;
}

bool read_suffix(Cursor& cursor, char suffix) {
  const bool is_last = !is_name_part(cursor.peek(1)) || (suffix == 'r' && cursor.peek(1) == 'i');
  if (cursor.peek() != suffix || !is_last) {
    return false;
  }

  cursor.take(1);
  return true;
}

std::optional<std::int64_t> to_integer(const std::string& digits, int base) {
  std::int64_t value = 0;
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  return result.ec == std::errc() ? std::optional(value) : std::nullopt;
}

ast::Refused number_too_large() {
  return {"this number does not fit in 64 bits", "keep it in a string, or use a Float"};
}

Number to_rational(const std::string& digits, int base, std::size_t decimals) {
  const std::optional<std::int64_t> numerator = to_integer(digits, base);
  const std::optional<std::int64_t> denominator = to_integer("1" + std::string(decimals, '0'), 10);
  if (!numerator || !denominator) {
    return number_too_large();
  }

  const std::int64_t divisor = std::gcd(*numerator % *denominator, *denominator);
  return ast::Rational{*numerator / divisor, *denominator / divisor};
}

void check_number_end(const Cursor& cursor, std::uint32_t begin, int base, bool has_digits) {
  cursor.refuse_hole();
  if (has_digits && !is_digit(cursor.peek()) && cursor.peek() != '_') {
    return;
  }

  const Place place{begin, cursor.ahead(cursor.name_size()).end};
  const bool is_bad_octal = base == 8 && is_digit(cursor.peek());
  cursor.fail(place, fmt::format("`{}` is not a number", cursor.text(place).substr(0, 40)),
              is_bad_octal ? "a leading 0 makes a number octal: drop it, or write a string" : "");
}

}  // namespace

Number read_number(Cursor& cursor, bool is_negative) {
  const std::uint32_t begin = cursor.offset();
  const int base = read_base(cursor);
  const bool is_plain = base == 10 && cursor.offset() == begin;

  std::string digits = is_negative ? "-" : "";
  const bool has_digits = read_digits(cursor, base, digits) > 0;

  std::string decimals;
  if (is_plain && cursor.peek() == '.' && is_digit(cursor.peek(1))) {
    cursor.take(1);
    read_digits(cursor, 10, decimals);
  }

  const std::string exponent = is_plain ? read_exponent(cursor) : "";
  check_number_end(cursor, begin, base, has_digits);

  const bool is_rational = exponent.empty() && read_suffix(cursor, 'r');
  if (read_suffix(cursor, 'i')) {
    return ast::Refused{"pwc has no complex numbers", "use an Integer, a Float or a Rational"};
  }
  if (is_rational) {
    return to_rational(digits + decimals, base, decimals.size());
  }
  if (!decimals.empty() || !exponent.empty()) {
    return ast::Float{std::strtod((digits + "." + decimals + exponent).c_str(), nullptr)};
  }
  if (const std::optional<std::int64_t> value = to_integer(digits, base)) {
    return ast::Integer{*value};
  }
  return number_too_large();
}

}  // namespace pwc::frontend::pbc::syntax
