// This is a `.properties` file as Oozie takes it, with the place of each key and value.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/span.h"

namespace pwc::frontend::oozie {

constexpr std::size_t max_properties = 100'000;

struct PropertyLine {
  std::string key;

  // Trimmed, as Oozie trims it.
  std::string value;

  source::Span key_span;
  source::Span value_span;
};

struct PropertiesFile {
  std::vector<PropertyLine> lines;

  // The first `\u` that four hexadecimal digits do not follow, which is all that Java refuses.
  std::optional<source::Span> bad_escape;

  // The first line past `max_properties`, at which reading stopped.
  std::optional<source::Span> first_excess;
};

PropertiesFile parse_properties(std::string_view text, source::FileId file);

}  // namespace pwc::frontend::oozie
