// All that depends on the date in a value lies in its numbers and texts, which can be replaced.

#pragma once

#include <functional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

struct ExpressionMap {
  std::function<ir::Number(ir::Number)> number;
  std::function<ir::Text(const ir::Text&)> text;

  // Objects older than this are kept as they are.
  std::uint32_t floor = 0;
};

// A built-in class that this folder does not know derives from this if it holds numbers or texts.
struct ObjectWithExpressions : Object {
  virtual Value with_expressions(Machine& machine, const ExpressionMap& map) const = 0;
};

// This gives a copy with each number and text replaced, also within times, ranges, arrays, hashes
// and the objects above. Any other object is kept as it is.
Value map_expressions(Machine& machine, const Value& value, const ExpressionMap& map);

// This makes the same call, on operands whose numbers and texts are replaced.
Call with_expressions(const Call& call, const ExpressionMap& map);

}  // namespace pwc::frontend::pbc
