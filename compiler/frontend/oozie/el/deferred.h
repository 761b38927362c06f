// Operations that are left to the runtime: those on what only a run in progress knows, and those
// that have no closed form.

#pragma once

#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/el/value.h"
#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::el {

Value deferred(ir::Program& program, Value::Kind kind, pwc::el::Function function,
               const std::vector<ir::Text>& arguments);

// A text that is `true` or `false`.
ir::Text deferred_condition(ir::Program& program, const Value& value);

Value defer_choice(ir::Program& program, const Value& condition, const Value& then,
                   const Value& otherwise);

// With one operand or two.
Value defer_operator(ir::Program& program, std::string_view symbol,
                     const std::vector<Value>& operands);

// A method, whose object comes first, or a basic function. Throws Inexpressible for any other name.
Value defer_call(ir::Program& program, std::string_view name, const std::vector<Value>& operands);

// Whether a piece reads what each workflow of a run knows for itself.
bool reads_workflow_facts(ir::Program& program, const plan::Piece& piece);

}  // namespace pwc::frontend::oozie::el
