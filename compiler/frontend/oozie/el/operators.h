// The operators of the expression language work as Tomcat defines them. No operand is unknown.

#pragma once

#include <string_view>

#include "compiler/frontend/oozie/el/value.h"
#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::el {

Value apply_unary(ir::Program& program, std::string_view symbol, const Value& operand);

// `&&` and `||` are not handled here, since they may leave their right side alone.
Value apply_binary(ir::Program& program, std::string_view symbol, const Value& left,
                   const Value& right);

// This is `condition ? then : otherwise`, for a condition that depends on the run.
Value merge(ir::Program& program, ir::Number condition, const Value& then, const Value& otherwise);

}  // namespace pwc::frontend::oozie::el
