// These functions work on the characters of valid UTF-8. Positions are in bytes.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pwc::frontend::pbc::unicode {

constexpr bool is_digit(char32_t code) {
  return code >= '0' && code <= '9';
}

constexpr bool is_ascii_letter(char32_t code) {
  return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
}

constexpr bool is_space(char32_t code) {
  return code == ' ' || (code >= '\t' && code <= '\r');
}

bool is_ascii(std::string_view string);
bool is_character(std::int64_t code);
bool is_printable(char32_t code);
bool is_upper(char32_t code);

bool is_boundary(std::string_view string, std::size_t position);
char32_t code_at(std::string_view string, std::size_t position);

// The result is where the next character starts. From the end, that is one past it.
std::size_t next(std::string_view string, std::size_t position);

std::size_t previous(std::string_view string, std::size_t position);

// The length is in characters.
std::size_t length(std::string_view string);

// The result is where the character `index` starts, or else the end.
std::size_t position_of(std::string_view string, std::size_t index);

std::u32string decode(std::string_view string);

// One character can become several.
std::string to_upper(char32_t code);
std::string to_lower(char32_t code);
std::string to_title(char32_t code);
std::string fold_case(char32_t code);

std::string normalize(std::string_view string, bool composes, bool is_compatible);

// Each position is the end of a grapheme cluster.
std::vector<std::size_t> grapheme_ends(std::string_view string);

}  // namespace pwc::frontend::pbc::unicode
