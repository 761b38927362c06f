#include "runtime/support/plain_output.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "runtime/support/utf8.h"

namespace pwc::support {
namespace {

constexpr char escape_byte = '\x1b';
constexpr std::size_t max_code_size = 64;

// The bytes begin with an escape. ECMA-48 gives the forms: `[`, parameters and a final byte, or
// intermediate bytes and a final one. The size is 0 if this is no code, and nothing if it may yet
// become one.
std::optional<std::size_t> code_size(std::string_view bytes) {
  const bool has_parameters = bytes.substr(1).starts_with('[');
  const char last_inner = has_parameters ? '?' : '/';

  for (std::size_t size = has_parameters ? 2 : 1; size < max_code_size; ++size) {
    if (size == bytes.size()) {
      return std::nullopt;
    }
    if (bytes[size] < ' ' || bytes[size] > '~') {
      return 0;
    }
    if (bytes[size] > last_inner) {
      return size + 1;
    }
  }
  return 0;
}

}  // namespace

std::string plain_output(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());

  for (std::size_t escape = 0; (escape = bytes.find(escape_byte)) != std::string_view::npos;) {
    const std::size_t size = code_size(bytes.substr(escape)).value_or(0);

    text += bytes.substr(0, size == 0 ? escape + 1 : escape);
    bytes.remove_prefix(escape + std::max<std::size_t>(size, 1));
  }

  text += bytes;
  return with_plain_line_ends(std::move(text));
}

std::size_t finished_size(std::string_view bytes) {
  constexpr std::size_t max_character_size = 4;

  const std::size_t escape = bytes.rfind(escape_byte);
  if (escape != std::string_view::npos && !code_size(bytes.substr(escape))) {
    return escape;
  }
  if (bytes.ends_with('\r')) {
    return bytes.size() - 1;
  }

  // A character's first byte begins with as many ones as the character has bytes.
  for (std::size_t size = 1; size < max_character_size && size <= bytes.size(); ++size) {
    const char first = bytes[bytes.size() - size];

    if (!continues_character(first)) {
      const std::size_t whole = std::countl_one(static_cast<unsigned char>(first));
      return size < whole && whole <= max_character_size ? bytes.size() - size : bytes.size();
    }
  }
  return bytes.size();
}

std::size_t clean_start(std::string_view bytes) {
  constexpr std::size_t near = 512;

  // At least half is left, however short the output is.
  const std::string_view head = bytes.substr(0, std::min(near, bytes.size() / 2));
  const std::size_t line_end = head.find('\n');
  return line_end != std::string_view::npos ? line_end + 1
                                            : finished_size(head.substr(0, max_code_size));
}

}  // namespace pwc::support
