// These functions tell which Ranges and Enumerators merely count, and so can stay spans.

#pragma once

#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/spans/progression.h"

namespace pwc::frontend::pbc::collections {

using spans::Progression;

std::optional<Progression> as_progression(Machine& machine, const Value& source);

// The result holds the elements of `source`, if how many there are depends on the date and they can
// stay a span. It may be `source` itself.
Array* as_span(Machine& machine, const Value& source);

}  // namespace pwc::frontend::pbc::collections
