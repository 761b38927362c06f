// A part that a file lacks is reported once. These say when the rest can be checked all the same.

#pragma once

#include <string_view>

#include "compiler/frontend/oozie/xml/content_model.h"
#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie::xml {

// An element is paired with what its schema says of it.
struct CheckedElement {
  Element& element;
  std::string_view parent;
  Dialect dialect;
  const ContentModel& model;
};

// Nothing else in a workflow depends on such an element, so the rest is checked without it.
bool can_do_without(const CheckedElement& checked, const Element& child);

// The rest of an application can be checked without such a child.
bool can_lack(const CheckedElement& checked, const Slot& slot);

bool is_node_name(const CheckedElement& checked, std::string_view attribute);

// The graph of a workflow guesses at a node's name or a transition that is lacking.
bool can_be_guessed(const CheckedElement& checked, std::string_view attribute);

void supply_start(Element& workflow);

// The end gets the name that transitions have for it. The result is false if that is not plain.
bool supply_end(Element& workflow);

}  // namespace pwc::frontend::oozie::xml
