// `$home` is the one value that comes from where the sources are checked out. A job may find files
// under it, and nothing else about a job may depend on it.
//
// So a built-in that gets a path under `$home` is called twice, first as if the project were
// somewhere else. `path.split('/').last` gives the same in both places, and `path.size` does not.

#pragma once

#include <functional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// The result is that of `perform(call)`. The call fails if that depends on where the project is
// checked out.
Value call_in_any_checkout(const Method& method, Call& call,
                           const std::function<Value(Call&)>& perform);

}  // namespace pwc::frontend::pbc
