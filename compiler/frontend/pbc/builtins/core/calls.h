// What the built-ins of several classes do with a call.

#pragma once

#include <string_view>
#include <utility>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// The same arguments and block, for another method. The copy is charged, since a call can be
// passed on thousands of times before any of them returns.
Call forwarded(const Call& call, const Value& receiver, std::string_view name);

// Passes a call of `new` on to the `initialize` of the object that it has made.
Instance& initialized(const Call& call, Instance& instance);

// The ends between which `clamp` keeps its receiver. nil is no end.
std::pair<Value, Value> clamp_limits(const Call& call);

}  // namespace pwc::frontend::pbc
