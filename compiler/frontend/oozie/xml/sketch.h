// A sketch has the elements of a text that need not be well formed, as while it is being typed.
// Nothing in it is decoded, so each part is a view of the text.

#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pwc::frontend::oozie::xml {

struct SketchedElement {
  // The name has no prefix.
  std::string_view name;

  const SketchedElement* parent = nullptr;

  // An element that is not closed ends with its parent.
  std::string_view whole;

  std::vector<std::pair<std::string_view, std::string_view>> attributes;

  // These are the stretches between its tags and comments, the empty ones too.
  std::vector<std::string_view> texts;

  // The result is the name of an enclosing element, or empty. The parent is 1 level up.
  std::string_view name_above(std::size_t levels) const;

  // The result is the first word of the attribute's value, and is empty if there is none.
  std::string_view word_of(std::string_view attribute) const;

  // The result is the first of the texts that is not blank, trimmed.
  std::string_view first_text() const;
};

struct Sketch {
  // The elements are in the order of their start tags.
  std::deque<SketchedElement> elements;

  // These are the tags, comments and CDATA sections.
  std::vector<std::string_view> markup;
};

Sketch sketch(std::string_view text);

// The name has no prefix, and is empty without a root.
std::string root_name(std::string_view text);

// The result has the text of each `<name>`.
std::vector<std::string_view> property_names(std::string_view text);

}  // namespace pwc::frontend::oozie::xml
