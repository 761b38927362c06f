// Users' text is UTF-8, but it need not be valid.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pwc::support {

constexpr bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

struct Character {
  std::string_view bytes;

  // A single byte that is not UTF-8 has no code.
  std::optional<std::int32_t> code;
};

// This takes the first character off a text that is not empty.
Character take_character(std::string_view& text);

// The result is empty for a number that is past the end of Unicode.
std::string to_utf8(char32_t code);

// The result is nothing unless the two UTF-16 units are the halves of one character.
std::optional<char32_t> join_surrogates(char32_t first, char32_t second);

bool is_utf8(std::string_view text);

// This finds the first byte that is not UTF-8 text. A NUL counts, as the mark of UTF-16.
std::optional<std::size_t> find_bad_byte(std::string_view text);

std::size_t count_characters(std::string_view text);

// The result has the offset of each character, and then the size of the text.
std::vector<std::uint32_t> character_starts(std::string_view text);

// A longer text is cut between two characters, and gets `...` after its `max_bytes` at most.
std::string shortened(std::string_view text, std::size_t max_bytes);

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
std::string_view without_byte_order_mark(std::string_view text);

// Each "\r\n" and each lone "\r" becomes "\n".
std::string with_plain_line_ends(std::string text);

}  // namespace pwc::support
