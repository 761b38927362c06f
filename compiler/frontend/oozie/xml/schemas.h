// What Oozie's schemas allow in each element.

#pragma once

#include <span>
#include <string_view>

namespace pwc::frontend::oozie::xml {

// An element that has no shape holds only text.
struct ElementDeclaration {
  // `name`, or `parent/name` where the parent makes a difference.
  std::string_view element;

  // The first version that has this shape. A later row for the element replaces it.
  std::string_view since;

  // In order, as in a DTD: `a b? c|d* e+`. `#sla` and `#extension` are elements of another
  // namespace, and `#text` allows text.
  std::string_view children;

  // `a b? c:name d:flag?`: `name` is an identifier, `flag` a boolean and `number` an integer.
  std::string_view attributes;
};

struct Schema {
  // `coordinator` in `uri:oozie:coordinator:0.4`.
  std::string_view family;

  std::string_view root;

  // Oldest first, separated by spaces. They sort as text.
  std::string_view versions;

  std::span<const ElementDeclaration> declarations;
};

std::span<const Schema> schemas();

// The shapes that all families have.
std::span<const ElementDeclaration> common_declarations();

}  // namespace pwc::frontend::oozie::xml
