#include "runtime/workflow/properties.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

namespace pwc::workflow {
namespace {

constexpr std::string_view property_blanks = " \t\f";

std::string_view without_leading_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(property_blanks), text.size()));
}

// Without comments, and with the lines that a backslash continues joined.
std::vector<std::string> logical_lines(std::string_view text) {
  const std::string plain = absl::StrReplaceAll(std::string(text), {{"\r\n", "\n"}, {"\r", "\n"}});
  std::vector<std::string> lines;
  bool continues = false;

  for (const std::string& whole : std::vector<std::string>(absl::StrSplit(plain, '\n'))) {
    std::string_view line = without_leading_blanks(whole);
    if (!continues && (line.empty() || line.front() == '#' || line.front() == '!')) {
      continue;
    }
    if (!continues) {
      lines.emplace_back();
    }

    const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
    continues = backslashes % 2 == 1;
    line.remove_suffix(continues ? 1 : 0);
    lines.back() += line;
  }
  return lines;
}

// Takes a `\uXXXX` off the text.
std::optional<unsigned> take_code_unit(std::string_view& text) {
  constexpr std::size_t size = 6;
  unsigned unit = 0;

  if (text.size() < size || !text.starts_with("\\u") ||
      std::from_chars(text.data() + 2, text.data() + size, unit, 16).ptr != text.data() + size) {
    return std::nullopt;
  }
  text.remove_prefix(size);
  return unit;
}

// The character that starts with this UTF-16 unit. Half of a pair alone gives U+FFFD.
std::string take_character(unsigned unit, std::string_view& text) {
  std::string_view rest = text;
  const unsigned next = take_code_unit(rest).value_or(0);

  if ((unit & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
    unit = 0x10000 + ((unit & 0x3ff) << 10) + (next & 0x3ff);
    text = rest;
  }

  std::string character;
  return absl::CUnescape(fmt::format("\\U{:08x}", unit), &character) ? character : "\xef\xbf\xbd";
}

// Takes the text up to one of the `ends` that is not escaped.
std::string take_unescaped(std::string_view& text, std::string_view ends) {
  std::string result;

  while (!text.empty() && ends.find(text.front()) == std::string_view::npos) {
    if (const std::optional<unsigned> unit = take_code_unit(text)) {
      result += take_character(*unit, text);
    } else if (text.front() == '\\' && text.size() > 1) {
      const std::size_t control = std::string_view("tnrf").find(text[1]);
      result += control == std::string_view::npos ? text[1] : "\t\n\r\f"[control];
      text.remove_prefix(2);
    } else {
      result += text.front();
      text.remove_prefix(1);
    }
  }
  return result;
}

std::string escape_property(const std::string& text) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '\n' || byte == '\r') {
      escaped += byte == '\n' ? "\\n" : "\\r";
    } else {
      escaped += std::string_view("\\=:#! \t\f").find(byte) == std::string_view::npos ? "" : "\\";
      escaped += byte;
    }
  }
  return escaped;
}

}  // namespace

Properties parse_properties(std::string_view text) {
  Properties properties;

  for (const std::string& line : logical_lines(text)) {
    std::string_view rest = line;
    const std::string key = take_unescaped(rest, "=: \t\f");

    rest = without_leading_blanks(rest);
    if (rest.starts_with('=') || rest.starts_with(':')) {
      rest = without_leading_blanks(rest.substr(1));
    }
    properties[key] = take_unescaped(rest, "");
  }
  return properties;
}

std::string format_properties(const Properties& properties) {
  std::string text;
  for (const auto& [key, value] : properties) {
    text += escape_property(key) + "=" + escape_property(value) + "\n";
  }
  return text;
}

}  // namespace pwc::workflow
