// Looks for a value that depends on the date among constants, such as a list of holidays. Comparing
// it with each in turn would have the file evaluated once for each of them.

#pragma once

#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::collections {

// Whether `value` is an element of an Array or a key of a Hash, with one guard on the answer alone.
// Nothing unless they are all Integers, all Dates or all strings of dates.
std::optional<bool> is_listed(Machine& machine, const Value& value, const Value& collection);

}  // namespace pwc::frontend::pbc::collections
