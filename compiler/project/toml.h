// A TOML document is read into plain values with their places, which keeps toml++ to one file.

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
  source::Location location;

  // The text is the content of a string, or any other single value as it is written.
  std::string text;

  std::int64_t integer = 0;

  // Only a list or a table has members.
  std::vector<TomlValue> members;

  // Only a member of a table has a key.
  std::string key;
  source::Location key_location;
};

// The result is the document's table. If there is none, the reason is reported.
std::optional<TomlValue> parse_toml(const source::Files& files, source::FileId file,
                                    diagnostics::Diagnostics& out);

}  // namespace pwc::project
