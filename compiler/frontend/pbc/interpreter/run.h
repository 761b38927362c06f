// These functions run the code of one frame.

#pragma once

#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// This runs a file, or the body of a class.
Value run_frame(Machine& machine, Frame& frame);

// This is the `run` of every Proc that is written in Ruby.
LazyValue run_proc(Proc& proc, Frame& frame, Call& call, bool is_lambda);

}  // namespace pwc::frontend::pbc
