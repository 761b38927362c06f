#pragma once

#include <optional>

#include "compiler/frontend/oozie/el/call.h"
#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::el {

// Only the basic functions, such as `concat` and `replaceAll`, give a result.
std::optional<Value> call_basic_function(ir::Program& program, const Call& call);

// The common methods of Java's strings are known. The first argument is the object, and none is
// converted.
Value call_method(ir::Program& program, Call call);

}  // namespace pwc::frontend::oozie::el
