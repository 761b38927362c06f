#pragma once

#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::formats {

// The option is a converter or a list of them, each a Proc or the name of one of CSV's own. They
// are tried until the field is no String. `place` has the field's index, line and header.
Value converted_field(Machine& machine, const Value& converters, Value field,
                      const std::vector<Value>& place);

}  // namespace pwc::frontend::pbc::formats
