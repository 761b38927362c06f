// These tables say what Oozie's schemas allow in each element.

#pragma once

#include <span>
#include <string_view>

namespace pwc::frontend::oozie::xml {

// An element that has no shape holds only text.
struct ElementDeclaration {
  // The element is written `name`, or `parent/name` where the parent makes a difference.
  std::string_view element;

  // The shape holds from this version on, until a later row for the element replaces it.
  std::string_view since;

  // The children are listed in order, as in a DTD: `a b? c|d* e+`. `#sla` and `#extension` are
  // elements of another namespace, and `#text` allows text.
  std::string_view children;

  // In `a b? c:name d:flag?`, `name` is an identifier and `flag` a boolean. `number` is an integer.
  std::string_view attributes;
};

struct Schema {
  // The family of `uri:oozie:coordinator:0.4` is `coordinator`.
  std::string_view family;

  std::string_view root;

  // The versions are separated by spaces, oldest first. They sort as text.
  std::string_view versions;

  std::span<const ElementDeclaration> declarations;
};

std::span<const Schema> schemas();

// All families have these shapes.
std::span<const ElementDeclaration> common_declarations();

}  // namespace pwc::frontend::oozie::xml
