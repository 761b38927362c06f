#pragma once

#include "compiler/ir/number.h"
#include "runtime/plan/expression.h"

namespace pwc::ir {

// The bounds of an operation's result, given those of its operands. Unknown if it could wrap.
Bounds bounds_of(const plan::Expressions& expressions, const plan::Node& node, Bounds left,
                 Bounds right);

}  // namespace pwc::ir
