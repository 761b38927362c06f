#pragma once

#include "compiler/frontend/oozie/xml/document.h"

namespace pwc::frontend::oozie::xml {

// A coordinator, bundle or workflow is checked against the schema that its namespace names. Where
// it is plain what was meant, the tree is changed to that, so that the rest can be checked too.
void validate(Document& document, const source::File& file);

}  // namespace pwc::frontend::oozie::xml
