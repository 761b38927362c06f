// This reads the characters of one of Java's patterns: its quoting, comments and escapes.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pwc::el {

constexpr char32_t end_of_pattern = 0xFFFFFFFF;

bool is_among(char32_t character, std::string_view bytes);
bool is_ascii_letter_or_digit(char32_t character);

struct PatternFlags {
  bool ignores_case = false;
  bool has_unix_lines = false;
  bool is_multiline = false;
  bool dot_matches_all = false;
  bool has_comments = false;
};

// The pattern must outlive the reader. A fault is thrown as a CallError.
class PatternReader {
 public:
  explicit PatternReader(const std::string& pattern);

  // The first is for what Java rejects too, and the second for what pwc does not have.
  [[noreturn]] void reject(const char* reason) const;
  [[noreturn]] void refuse(const std::string& what) const;

  // These two first pass over the blanks and comments that the flag `x` allows.
  char32_t peek();
  bool accept(char32_t character);

  // The rest start at the very next character.
  char32_t ahead(std::size_t distance = 0) const;

  bool is_at(std::u32string_view text) const {
    return pattern_.compare(position_, text.size(), text) == 0;
  }

  void skip(std::size_t count) { position_ += count; }

  char32_t take();
  std::string take_until(char32_t closer);

  // The backslash has been taken.
  char32_t escaped_character();

  // These are in force at the next character.
  PatternFlags flags;

 private:
  bool ends_line(char32_t character) const;
  char32_t digits(unsigned base, int least, int most);
  char32_t hexadecimal_character();
  char32_t utf16_character();

  const std::string& written_;
  const std::u32string pattern_;
  std::size_t position_ = 0;
};

}  // namespace pwc::el
