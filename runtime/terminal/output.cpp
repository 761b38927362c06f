#include "runtime/terminal/output.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include <absl/strings/str_format.h>
#include <utf8proc.h>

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

    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()), std::ssize(bytes), &code);

    if (size > 0 && code > 0x9f) {
      text += bytes.substr(0, size);
    } else if (size > 0 && code >= 0x7f) {
      text += absl::StrFormat("\\u%04x", code);
    } else if (!bytes.starts_with("\r\n")) {
      text += absl::StrFormat("\\x%02x", static_cast<unsigned char>(bytes.front()));
    }
    bytes.remove_prefix(std::max<utf8proc_ssize_t>(size, 1));
  }
}

std::string counted(std::int64_t count, std::string_view noun) {
  return absl::StrFormat("%d %s%s", count, std::string(noun), count == 1 ? "" : "s");
}

}  // namespace pwc::terminal
