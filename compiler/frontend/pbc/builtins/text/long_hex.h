#pragma once

#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::strings {

// The result is empty unless the receiver is all hexadecimal digits, and too many for an Integer.
std::optional<Value> read_long_hex(const Call& call);

}  // namespace pwc::frontend::pbc::strings
