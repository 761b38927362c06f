#include "runtime/support/escapes.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

namespace pwc::support {
namespace {

bool starts_with_percent_code(std::string_view text) {
  return text.size() >= 3 && text[0] == '%' && absl::ascii_isxdigit(text[1]) &&
         absl::ascii_isxdigit(text[2]);
}

}  // namespace

std::string percent_encoded(std::string_view text, std::string_view kept) {
  std::string encoded;

  for (const char byte : text) {
    if (absl::ascii_isalnum(byte) || kept.find(byte) != std::string_view::npos) {
      encoded += byte;
    } else {
      absl::StrAppendFormat(&encoded, "%%%02X", static_cast<unsigned char>(byte));
    }
  }
  return encoded;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;

  while (!text.empty()) {
    if (starts_with_percent_code(text)) {
      decoded += absl::HexStringToBytes({text.data() + 1, 2});
      text.remove_prefix(3);
    } else {
      decoded += text.front();
      text.remove_prefix(1);
    }
  }
  return decoded;
}

bool has_stray_percent(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text.front() == '%' && !starts_with_percent_code(text)) {
      return true;
    }
  }
  return false;
}

std::string markup_escaped(std::string_view text) {
  return absl::StrReplaceAll(std::string(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

std::string json_escaped(std::string_view text) {
  std::string escaped;

  for (const char byte : text) {
    if (absl::ascii_iscntrl(byte)) {
      absl::StrAppendFormat(&escaped, "\\u%04x", byte);
    } else {
      escaped.append(byte == '"' || byte == '\\' ? "\\" : "").push_back(byte);
    }
  }
  return escaped;
}

std::string glob_escaped(std::string_view path) {
  constexpr std::string_view special = "\\*?[]{}";

  std::string pattern;
  for (const char byte : path) {
    pattern.append(special.find(byte) == std::string_view::npos ? "" : "\\").push_back(byte);
  }
  return pattern;
}

}  // namespace pwc::support
