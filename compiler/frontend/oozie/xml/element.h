// An XML document as a tree in which everything knows its place in the file.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/span.h"

namespace pwc::frontend::oozie::xml {

// With entities decoded, comments left out and both ends trimmed.
struct Text {
  std::string value;
  source::Span span;
};

struct Attribute {
  std::string name;
  Text text;
};

struct Element {
  // Without a prefix.
  std::string name;

  // The namespace's URI.
  std::string_view space;

  // Of the name in the start tag.
  source::Span span;

  // An element that is written as one tag has no end tag.
  source::Span end_tag;

  // Namespace declarations and `xsi:` attributes are left out.
  std::vector<Attribute> attributes;

  std::vector<Element> children;
  Text text;

  // The first child of that name, if any.
  const Element* find(std::string_view child) const;

  // The same, but an empty element stands for a missing one.
  const Element& operator[](std::string_view child) const;

  std::vector<const Element*> all(std::string_view child) const;

  // Empty, and with no place, when there is no such attribute.
  const Text& attribute(std::string_view wanted) const;

  bool has_attribute(std::string_view wanted) const { return attribute(wanted).span.has_place(); }
};

}  // namespace pwc::frontend::oozie::xml
