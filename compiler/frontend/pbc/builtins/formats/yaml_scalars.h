// A plain scalar gets its type by Psych's rules, which are near to those of YAML 1.1.

#pragma once

#include <string>

#include "compiler/frontend/pbc/builtins/formats/document.h"

namespace pwc::frontend::pbc::formats {

Node typed_scalar(std::string text);

// The node's text has no marks.
Value scalar_value(Machine& machine, const Node& node);

// The text is that of a plain scalar, and depends on the run.
Value scalar_by_date(Machine& machine, const ir::Text& text);

}  // namespace pwc::frontend::pbc::formats
