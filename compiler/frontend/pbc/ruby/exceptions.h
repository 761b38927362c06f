#pragma once

#include <string_view>

#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// An exception is an Instance that keeps its message under this name.
constexpr std::string_view exception_message = "message";

Instance& make_exception(Machine& machine, std::string_view type, const ir::Text& message);

[[noreturn]] void raise_exception(Machine& machine, const Value& exception);

}  // namespace pwc::frontend::pbc
