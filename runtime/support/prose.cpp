#include "runtime/support/prose.h"

#include <algorithm>

#include <absl/strings/str_format.h>

#include "runtime/support/utf8.h"

namespace pwc::support {

std::string printable(std::string_view bytes) {
  const auto is_plain = [](char byte) {
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t';
  };
  std::string text;

  while (true) {
    const std::string_view plain(bytes.begin(), std::ranges::find_if_not(bytes, is_plain));
    text += plain;
    bytes.remove_prefix(plain.size());
    if (bytes.empty()) {
      return text;
    }

    const bool is_before_line_feed = bytes.starts_with("\r\n");
    const Character character = take_character(bytes);
    const std::int32_t code = character.code.value_or(0);

    if (code > 0x9f) {
      text += character.bytes;
    } else if (code >= 0x7f) {
      text += absl::StrFormat("\\u%04x", code);
    } else if (!is_before_line_feed) {
      text += absl::StrFormat("\\x%02x", static_cast<unsigned char>(character.bytes.front()));
    }
  }
}

std::string counted(std::int64_t count, std::string_view noun) {
  return absl::StrFormat("%d %s%s", count, std::string(noun), count == 1 ? "" : "s");
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string lines;

  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines.append(margin).append(line).append("\n");
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

std::string table_line(std::string line) {
  line.erase(line.find_last_not_of(' ') + 1);
  line += '\n';
  return line;
}

}  // namespace pwc::support
