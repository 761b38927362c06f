#include "compiler/frontend/oozie/xml/element.h"

#include <algorithm>

namespace pwc::frontend::oozie::xml {

const Element* Element::find(std::string_view child) const {
  const auto found = std::ranges::find(children, child, &Element::name);
  return found == children.end() ? nullptr : &*found;
}

const Element& Element::operator[](std::string_view child) const {
  static const Element missing;

  const Element* found = find(child);
  return found == nullptr ? missing : *found;
}

std::vector<const Element*> Element::all(std::string_view child) const {
  std::vector<const Element*> found;
  for (const Element& element : children) {
    if (element.name == child) {
      found.push_back(&element);
    }
  }
  return found;
}

const Text& Element::attribute(std::string_view wanted) const {
  static const Text missing;

  const auto found = std::ranges::find(attributes, wanted, &Attribute::name);
  return found == attributes.end() ? missing : found->text;
}

}  // namespace pwc::frontend::oozie::xml
