// The built-ins of several classes share these ways to handle a call.

#pragma once

#include <string_view>
#include <utility>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// Another method gets the same arguments and block. The copy is charged, since a call can be passed
// on thousands of times before any of them returns.
Call forwarded(const Call& call, const Value& receiver, std::string_view name);

// A call of `new` is passed on to the `initialize` of the object that it has made.
Instance& initialized(const Call& call, Instance& instance);

// `clamp` keeps its receiver between these two ends. nil is no end.
std::pair<Value, Value> clamp_limits(const Call& call);

}  // namespace pwc::frontend::pbc
