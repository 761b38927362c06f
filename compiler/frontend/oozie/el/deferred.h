// An operation is left to the runtime if it needs what only a run in progress knows, or if it has
// no closed form.

#pragma once

#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/el/value.h"
#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::el {

Value deferred(ir::Program& program, Value::Kind kind, pwc::el::Function function,
               const std::vector<ir::Text>& arguments);

// The text comes out as `true` or `false`.
ir::Text deferred_condition(ir::Program& program, const Value& value);

Value defer_choice(ir::Program& program, const Value& condition, const Value& then,
                   const Value& otherwise);

// An operator takes one operand or two.
Value defer_operator(ir::Program& program, std::string_view symbol,
                     const std::vector<Value>& operands);

// The name is that of a method, whose object comes first, or of a basic function. Any other name
// throws Inexpressible.
Value defer_call(ir::Program& program, std::string_view name, const std::vector<Value>& operands);

// A workflow's facts are what each workflow of a run knows for itself.
bool reads_workflow_facts(ir::Program& program, const plan::Piece& piece);

}  // namespace pwc::frontend::oozie::el
