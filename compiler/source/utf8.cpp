#include "compiler/source/utf8.h"

#include <utf8proc.h>

namespace pwc::source {

std::string with_plain_line_ends(std::string text) {
  if (text.find('\r') == std::string::npos) {
    return text;
  }

  std::size_t kept = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '\r') {
      text[kept++] = text[index];
    } else if (text[index + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
  return text;
}

std::optional<std::size_t> find_bad_byte(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data() + offset);
    utf8proc_int32_t character = *bytes;
    const utf8proc_ssize_t length =
        *bytes < 0x80 ? 1 : utf8proc_iterate(bytes, std::ssize(text.substr(offset)), &character);

    if (length < 0 || character == 0) {
      return offset;
    }
    offset += length;
  }
  return std::nullopt;
}

}  // namespace pwc::source
