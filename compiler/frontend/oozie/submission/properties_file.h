// This is a `.properties` file as Oozie takes it, with the place of each key and value.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/location.h"

namespace pwc::frontend::oozie {

constexpr std::size_t max_properties = 100'000;

struct PropertyLine {
  std::string key;

  // The value is trimmed, as Oozie trims it.
  std::string value;

  source::Location key_location;
  source::Location value_location;
};

struct PropertiesFile {
  std::vector<PropertyLine> lines;

  // Java refuses only a `\u` that four hexadecimal digits do not follow. The first is kept.
  std::optional<source::Location> bad_escape;

  // Reading stopped at this line, the first past `max_properties`.
  std::optional<source::Location> first_excess;
};

PropertiesFile parse_properties(std::string_view text, source::FileId file);

}  // namespace pwc::frontend::oozie
