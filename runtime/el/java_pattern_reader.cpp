#include "runtime/el/java_pattern_reader.h"

#include <algorithm>
#include <optional>

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include "runtime/el/errors.h"
#include "runtime/support/utf8.h"

namespace pwc::el {
namespace {

std::u32string code_points_of(std::string_view text) {
  std::u32string points;
  while (!text.empty()) {
    points += static_cast<char32_t>(support::take_character(text).code.value_or(0xFFFD));
  }
  return points;
}

// What stands between `\Q` and `\E` is escaped character by character, as Java does first.
std::u32string without_quoting(const std::u32string& pattern) {
  std::u32string plain;

  for (std::size_t index = 0; index < pattern.size();) {
    if (pattern.compare(index, 2, U"\\Q") != 0) {
      const std::size_t length = pattern[index] == '\\' ? 2 : 1;
      plain += pattern.substr(index, length);
      index += length;
      continue;
    }

    const std::size_t end = std::min(pattern.find(U"\\E", index + 2), pattern.size());
    for (const char32_t character : pattern.substr(index + 2, end - index - 2)) {
      plain += code_points_of(absl::StrFormat("\\x{%x}", static_cast<unsigned>(character)));
    }
    index = end + 2;
  }
  return plain;
}

}  // namespace

bool is_among(char32_t character, std::string_view bytes) {
  return character < 0x80 && bytes.find(static_cast<char>(character)) != std::string_view::npos;
}

bool is_ascii_letter_or_digit(char32_t character) {
  return character < 0x80 && absl::ascii_isalnum(character);
}

PatternReader::PatternReader(const std::string& pattern)
    : written_(pattern), pattern_(without_quoting(code_points_of(pattern))) {}

void PatternReader::reject(const char* reason) const {
  throw CallError(absl::StrFormat("`%s` is not a regular expression: %s", written_, reason));
}

void PatternReader::refuse(const std::string& what) const {
  throw CallError(
      absl::StrFormat("pwc does not have %s, in the regular expression `%s`", what, written_));
}

char32_t PatternReader::ahead(std::size_t distance) const {
  const std::size_t index = position_ + distance;
  return index < pattern_.size() ? pattern_[index] : end_of_pattern;
}

char32_t PatternReader::peek() {
  while (flags.has_comments && is_among(ahead(), " \t\n\v\f\r#")) {
    const bool is_comment = take() == '#';
    while (is_comment && ahead() != end_of_pattern && !ends_line(ahead())) {
      ++position_;
    }
  }
  return ahead();
}

bool PatternReader::ends_line(char32_t character) const {
  const std::u32string_view ends = flags.has_unix_lines ? U"\n" : U"\n\r\x85\u2028\u2029";
  return ends.find(character) != std::u32string_view::npos;
}

bool PatternReader::accept(char32_t character) {
  const bool is_next = peek() == character;
  position_ += is_next ? 1 : 0;
  return is_next;
}

char32_t PatternReader::take() {
  if (ahead() == end_of_pattern) {
    reject("it ends too early");
  }
  return pattern_[position_++];
}

std::string PatternReader::take_until(char32_t closer) {
  std::string text;
  for (char32_t character = take(); character != closer; character = take()) {
    text += character < 0x80 ? static_cast<char>(character) : '?';
  }
  return text;
}

char32_t PatternReader::escaped_character() {
  constexpr std::u32string_view letters = U"aefnrt";
  constexpr std::u32string_view controls = U"\a\x1b\f\n\r\t";

  const char32_t character = take();
  if (const std::size_t index = letters.find(character); index != std::u32string_view::npos) {
    return controls[index];
  }

  switch (character) {
    case '0':
      return digits(8, 1, is_among(ahead(), "0123") ? 3 : 2);
    case 'c':
      return take() ^ 64U;
    case 'u':
      return utf16_character();
    case 'x':
      return hexadecimal_character();
    case 'N':
      refuse("`\\N`");
    default:
      if (is_ascii_letter_or_digit(character)) {
        reject("a backslash stands before a letter or digit that has no meaning there");
      }
      return character;
  }
}

char32_t PatternReader::digits(unsigned base, int least, int most) {
  const std::string_view allowed = base == 8 ? "01234567" : "0123456789abcdefABCDEF";
  char32_t value = 0;

  int count = 0;
  for (; count < most && is_among(peek(), allowed); ++count) {
    value = value * base + allowed.find(absl::ascii_tolower(take()));
  }
  if (count < least) {
    reject("an escape lacks a digit");
  }
  return value;
}

char32_t PatternReader::hexadecimal_character() {
  if (!accept('{')) {
    return digits(16, 2, 2);
  }

  const char32_t character = digits(16, 1, 8);
  if (!accept('}')) {
    reject("a `\\x{` is never closed");
  }
  return character;
}

char32_t PatternReader::utf16_character() {
  const char32_t first = digits(16, 4, 4);
  if (first < 0xD800 || first > 0xDBFF || !is_at(U"\\u")) {
    return first;
  }

  position_ += 2;
  const std::optional<char32_t> whole = support::join_surrogates(first, digits(16, 4, 4));
  if (!whole) {
    refuse("halves of characters");
  }
  return *whole;
}

}  // namespace pwc::el
