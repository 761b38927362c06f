#include "runtime/terminal/output.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include <absl/strings/str_format.h>

#include "runtime/support/utf8.h"
#include "runtime/terminal/program.h"

namespace pwc::terminal {

void flush_data() {
  const bool has_failed = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  if (has_failed) {
    throw Failure(absl::StrFormat("cannot write to standard output: %s", std::strerror(errno)));
  }
}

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
    const support::Character character = support::take_character(bytes);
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

}  // namespace pwc::terminal
