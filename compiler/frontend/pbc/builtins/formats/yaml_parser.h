#pragma once

#include "compiler/frontend/pbc/builtins/formats/document.h"

namespace pwc::frontend::pbc::formats {

// The parser is libyaml, which is also Ruby's.
Document parse_yaml(const DataText& text);

}  // namespace pwc::frontend::pbc::formats
