// Users' text, one character at a time. It need not be valid UTF-8.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace pwc::backend {

struct Character {
  std::string_view bytes;

  // Nothing for a single byte that is not UTF-8.
  std::optional<std::int32_t> code;
};

// Takes the first character off a text that is not empty.
Character take_character(std::string_view& text);

}  // namespace pwc::backend
