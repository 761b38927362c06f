// The shapes of schemas.h are taken apart here for the validator.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/xml/schemas.h"

namespace pwc::frontend::oozie::xml {

// A dialect is one version of one schema.
struct Dialect {
  const Schema* schema = nullptr;
  std::string_view version;

  // The namespace has the form `uri:oozie:FAMILY:VERSION`. The schema is null when no family has
  // that name, and the version is empty when the family lacks it.
  static Dialect of(std::string_view space);

  std::vector<std::string_view> all_versions() const;
  std::string space() const;
};

// A slot is a position among an element's children, or one of its attributes.
struct Slot {
  std::vector<std::string_view> names;
  std::string_view type;
  bool is_required = true;
  bool can_repeat = false;
};

struct ContentModel {
  std::vector<Slot> children;
  std::vector<Slot> attributes;
  bool allows_text = true;

  static const ContentModel& of(const Dialect& dialect, std::string_view parent,
                                std::string_view element);
};

// These are the names of the elements of all schemas, in order.
const std::vector<std::string>& element_names();

bool is_element_name(std::string_view name);

std::optional<std::size_t> find_slot(const std::vector<Slot>& slots, std::string_view name);

}  // namespace pwc::frontend::oozie::xml
