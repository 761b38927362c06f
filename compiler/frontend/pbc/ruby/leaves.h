// A value as a tree whose leaves are numbers and texts.

#pragma once

#include <functional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

struct LeafMap {
  std::function<ir::Number(ir::Number)> number;
  std::function<ir::Text(const ir::Text&)> text;

  // Objects older than this are kept as they are.
  std::uint32_t floor = 0;
};

// An object of a class that the evaluator does not know, and that has leaves.
struct Compound : Object {
  virtual Value with_leaves(Machine& machine, const LeafMap& map) const = 0;
};

// A copy with each leaf replaced, through times, ranges, arrays, hashes and compounds. Any other
// object is kept as it is.
Value map_leaves(Machine& machine, const Value& value, const LeafMap& map);

}  // namespace pwc::frontend::pbc
