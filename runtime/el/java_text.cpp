#include "runtime/el/java_text.h"

#include <array>
#include <charconv>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "runtime/el/calls.h"
#include "runtime/el/java_regex.h"
#include "runtime/support/escapes.h"
#include "runtime/support/utf8.h"

namespace pwc::el {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }

  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole = error == std::errc() && end == text.data() + text.size();
  return is_whole ? std::optional(number) : std::nullopt;
}

std::string shortest(double value, std::chars_format format) {
  std::array<char, 40> buffer{};
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, format).ptr};
}

std::string with_point(const std::string& digits) {
  return digits.find('.') == std::string::npos ? digits + ".0" : digits;
}

// A character's units are counted at its first byte of UTF-8. A later byte has none.
int utf16_units(unsigned char byte) {
  if (byte >= 0xF0) {
    return 2;
  }
  return support::continues_character(static_cast<char>(byte)) ? 0 : 1;
}

std::string wholly_changed(const JavaRegex& left_over, std::string text) {
  if (left_over.is_found_in(text)) {
    throw CallError("changing the case of a letter outside ASCII is not supported");
  }
  return text;
}

}  // namespace

std::optional<std::int64_t> parse_java_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

std::optional<double> parse_java_double(std::string_view text) {
  return parse_whole<double>(text);
}

std::string format_java_double(double value) {
  if (std::isnan(value)) {
    return "NaN";
  }
  if (std::isinf(value)) {
    return value < 0 ? "-Infinity" : "Infinity";
  }
  if (value == 0 || (std::abs(value) >= 1e-3 && std::abs(value) < 1e7)) {
    return with_point(shortest(value, std::chars_format::fixed));
  }

  const std::string scientific = shortest(value, std::chars_format::scientific);
  const std::size_t mark = scientific.find('e');
  return absl::StrCat(with_point(scientific.substr(0, mark)), "E",
                      std::stoi(scientific.substr(mark + 1)));
}

std::int64_t java_length(std::string_view text) {
  std::int64_t length = 0;
  for (const char byte : text) {
    length += utf16_units(byte);
  }
  return length;
}

std::string java_substring(std::string_view text, std::int64_t begin, std::int64_t end) {
  if (begin < 0 || begin > end || end > java_length(text)) {
    throw CallError(absl::StrCat("a text of ", java_length(text),
                                 " characters has no substring from ", begin, " to ", end));
  }

  std::string part;
  std::int64_t units = 0;
  for (const char byte : text) {
    units += utf16_units(byte);
    if (begin < units && units <= end) {
      part += byte;
    }
  }
  return part;
}

std::string java_upper_case(const std::string& text) {
  static const JavaRegex left_over(R"(\p{Changes_When_Uppercased})", JavaRegex::Syntax::Pcre);
  return wholly_changed(left_over, absl::AsciiStrToUpper(text));
}

std::string java_lower_case(const std::string& text) {
  static const JavaRegex left_over(R"(\p{Changes_When_Lowercased})", JavaRegex::Syntax::Pcre);
  return wholly_changed(left_over, absl::AsciiStrToLower(text));
}

std::string url_encode(std::string_view text) {
  return absl::StrReplaceAll(support::percent_encoded(text, ".-*_ "), {{" ", "+"}});
}

}  // namespace pwc::el
