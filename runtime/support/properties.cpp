#include "runtime/support/properties.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include <absl/strings/str_replace.h>

#include "runtime/support/utf8.h"

namespace pwc::support {
namespace {

constexpr std::string_view property_blanks = " \t\f";
constexpr std::string_view line_ends = "\r\n";

bool starts_with_any(std::string_view text, std::string_view bytes) {
  return !text.empty() && bytes.find(text.front()) != std::string_view::npos;
}

void skip_to(std::string_view& text, std::size_t position) {
  text.remove_prefix(std::min(position, text.size()));
}

// A backslash at the end of a line joins the next one to it, without its indent.
void skip_continuations(std::string_view& text) {
  while (text.starts_with('\\') && starts_with_any(text.substr(1), line_ends)) {
    skip_to(text, text.find_first_not_of(property_blanks, text.starts_with("\\\r\n") ? 3 : 2));
  }
}

void skip_blanks(std::string_view& text) {
  for (skip_continuations(text); starts_with_any(text, property_blanks); skip_continuations(text)) {
    text.remove_prefix(1);
  }
}

// This takes a `\uXXXX` off the text, or else leaves the text as it is.
std::optional<char32_t> take_code_unit(std::string_view& text) {
  std::string_view rest = text;
  skip_continuations(rest);
  if (!rest.starts_with("\\u")) {
    return std::nullopt;
  }
  rest.remove_prefix(2);

  char32_t unit = 0;
  for (int count = 0; count < 4; ++count) {
    skip_continuations(rest);

    std::uint8_t digit = 0;
    if (rest.empty() ||
        std::from_chars(rest.data(), rest.data() + 1, digit, 16).ec != std::errc()) {
      return std::nullopt;
    }
    unit = unit * 16 + digit;
    rest.remove_prefix(1);
  }

  text = rest;
  return unit;
}

// The character starts with this UTF-16 unit. Half of a pair alone gives U+FFFD.
char32_t complete_character(char32_t unit, std::string_view& text) {
  std::string_view rest = text;

  if (const std::optional<char32_t> pair =
          join_surrogates(unit, take_code_unit(rest).value_or(0))) {
    text = rest;
    return *pair;
  }
  return unit >= 0xD800 && unit <= 0xDFFF ? U'\uFFFD' : unit;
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

std::optional<PropertiesReader::Entry> PropertiesReader::next() {
  for (skip_blanks(rest_); starts_with_any(rest_, "#!\r\n"); skip_blanks(rest_)) {
    skip_to(rest_, rest_.find_first_of(line_ends));
    skip_to(rest_, 1);
  }
  if (rest_.empty()) {
    return std::nullopt;
  }

  Part key = read_until("=: \t\f\r\n");

  skip_blanks(rest_);
  skip_to(rest_, starts_with_any(rest_, "=:") ? 1 : 0);
  skip_blanks(rest_);

  return Entry{std::move(key), read_until(line_ends)};
}

PropertiesReader::Part PropertiesReader::read_until(std::string_view stops) {
  const char* start = rest_.data();
  std::string text;

  for (; !rest_.empty() && !starts_with_any(rest_, stops); skip_continuations(rest_)) {
    if (rest_.front() == '\\') {
      text += read_escape();
    } else {
      text += rest_.front();
      rest_.remove_prefix(1);
    }
  }
  return {std::move(text), {start, rest_.data()}};
}

std::string PropertiesReader::read_escape() {
  if (const std::optional<char32_t> unit = take_code_unit(rest_)) {
    return to_utf8(complete_character(*unit, rest_));
  }

  const std::string_view escape = rest_.substr(0, 2);
  rest_.remove_prefix(escape.size());
  if (escape.size() < 2) {
    return "";
  }

  if (escape[1] == 'u' && !bad_escape_) {
    bad_escape_ = escape;
  }
  const std::size_t control = std::string_view("tnrf").find(escape[1]);
  return {control == std::string_view::npos ? escape[1] : "\t\n\r\f"[control]};
}

Properties parse_properties(std::string_view text) {
  PropertiesReader reader(text);

  Properties properties;
  while (std::optional<PropertiesReader::Entry> entry = reader.next()) {
    properties[entry->key.text] = std::move(entry->value.text);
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

std::string properties_value(std::string_view text) {
  const std::string escaped = absl::StrReplaceAll(
      std::string(text),
      {{"\\", "\\\\"}, {"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}, {"\f", "\\f"}});
  return escaped.starts_with(' ') ? "\\" + escaped : escaped;
}

}  // namespace pwc::support
