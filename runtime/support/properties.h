// This is Java's `.properties` format, in UTF-8.

#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace pwc::support {

// Any text is valid: an escape that Java would refuse is read as letters, and noted.
class PropertiesReader {
 public:
  // This is a key or a value. `written` is the part of the reader's text that it comes from.
  struct Part {
    std::string text;
    std::string_view written;
  };

  struct Entry {
    Part key;
    Part value;
  };

  // The text must outlive the reader and its entries.
  explicit PropertiesReader(std::string_view text) : rest_(text) {}

  std::optional<Entry> next();

  // This is the first `\u` so far that four hexadecimal digits do not follow.
  std::optional<std::string_view> bad_escape() const { return bad_escape_; }

 private:
  Part read_until(std::string_view stops);
  std::string read_escape();

  std::string_view rest_;
  std::optional<std::string_view> bad_escape_;
};

using Properties = std::map<std::string, std::string>;

// Of two entries with one key, the later counts.
Properties parse_properties(std::string_view text);

// The result reads back as it was.
std::string format_properties(const Properties& properties);

// This writes a value as `Properties.store` does, but leaves UTF-8 as it is.
std::string properties_value(std::string_view text);

}  // namespace pwc::support
