#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie::xml {

// A coordinator, bundle or workflow is checked against the schema that its namespace names. When
// this returns true, every element has the children and attributes that it must have.
bool validate(const Element& root, diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::oozie::xml
