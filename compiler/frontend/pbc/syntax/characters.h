// These functions classify the characters of Ruby code.

#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace pwc::frontend::pbc::syntax {

constexpr char32_t first_hole = 0x100000;
constexpr char hole_lead_byte = '\xF4';

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

constexpr bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}

constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

constexpr bool is_name_start(char c) {
  return is_letter(c) || c == '_' || !is_ascii(c);
}

constexpr bool is_name_part(char c) {
  return is_name_start(c) || is_digit(c);
}

constexpr bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

constexpr bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// The digit may be of any base up to 16. Anything else gives 16.
int digit_value(char c);

struct Character {
  char32_t code = 0;
  std::uint32_t size = 1;
};

Character first_character(std::string_view text);

bool is_constant_name(std::string_view name);

// A word processor or an input method puts such a character where an ASCII one was meant. Ruby
// would take it for a letter, and fail later on a name that looks right.
struct Lookalike {
  std::string_view kind;
  std::string help;
};

std::optional<Lookalike> as_lookalike(char32_t code);

}  // namespace pwc::frontend::pbc::syntax
