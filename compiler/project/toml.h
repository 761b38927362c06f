// A TOML document as plain values with their places. It keeps toml++ to one file.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/source/files.h"

namespace pwc::project {

struct TomlValue {
  enum class Type : std::uint8_t { String, Integer, List, Table, Other };

  Type type = Type::Other;
  source::Span span;

  // The content of a string, and how any other single value is written.
  std::string text;

  std::int64_t integer = 0;

  // Of a list or a table.
  std::vector<TomlValue> members;

  // Of a member of a table.
  std::string key;
  source::Span key_span;
};

// The document's table. Reports why if there is none.
std::optional<TomlValue> parse_toml(const source::Files& files, source::FileId file,
                                    diagnostics::Diagnostics& out);

}  // namespace pwc::project
