// A value that depends on the date is looked for among constants, such as a list of holidays.
// Comparing it with each in turn would have the file evaluated once for each of them.

#pragma once

#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::collections {

// The value is looked for among the elements of an Array or the keys of a Hash, with one guard on
// the answer alone. There is no answer unless they are all Integers, all Dates or all strings of
// dates.
std::optional<bool> is_listed(Machine& machine, const Value& value, const Value& collection);

}  // namespace pwc::frontend::pbc::collections
