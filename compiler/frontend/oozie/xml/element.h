// An XML document is read into a tree in which everything knows its place in the file.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/location.h"

namespace pwc::frontend::oozie::xml {

// Entities are decoded, comments are left out and both ends are trimmed.
struct Text {
  std::string value;
  source::Location location;
};

struct Attribute {
  std::string name;
  Text text;
};

struct Element {
  // The name has no prefix.
  std::string name;

  // The namespace is given by its URI.
  std::string_view space;

  // The location covers the name in the start tag.
  source::Location location;

  // An element that is written as one tag has no end tag.
  source::Location end_tag;

  // This runs from the first `<` to the last `>`.
  source::Location extent;

  // Namespace declarations and `xsi:` attributes are left out.
  std::vector<Attribute> attributes;

  std::vector<Element> children;
  Text text;

  // The result is the first child of that name, or null.
  const Element* find(std::string_view child) const;

  // Here an empty element stands for a missing child.
  const Element& operator[](std::string_view child) const;

  std::vector<const Element*> all(std::string_view child) const;

  // The text is empty, and has no place, when there is no such attribute.
  const Text& attribute(std::string_view wanted) const;

  bool has_attribute(std::string_view wanted) const {
    return attribute(wanted).location.has_place();
  }
};

}  // namespace pwc::frontend::oozie::xml
