// `$home` is the one value that comes from where the sources are checked out. A job may find files
// under it, and nothing else about a job may depend on it.
//
// So a built-in that gets a path under `$home` is called twice, first as if the project were
// somewhere else. `path.split('/').last` gives the same in both places, and `path.size` does not.

#pragma once

#include <functional>
#include <string>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// The result is that of `perform(call)`. The call fails if that depends on where the project is
// checked out.
Value call_in_any_checkout(const Method& method, Call& call,
                           const std::function<Value(Call&)>& perform);

// The arguments are strings, which the function takes for paths. The call fails if its result
// depends on where the project is checked out.
Value call_on_paths(Call& call, Function function);

// Every path that tells where the project is checked out must come from here, or from `$home`. It
// is the root, or lies under it.
String& checkout_path(Machine& machine, const std::string& path);

}  // namespace pwc::frontend::pbc
