#pragma once

#include "compiler/frontend/pbc/dsl/resolve.h"
#include "compiler/ir/program.h"

namespace pwc::frontend::pbc {

// A template is a job of the plan, still without its name, schedule and file.
struct Template {
  plan::Job job;
  ir::Origin origin;
};

Template lower(Machine& machine, const Resolved& resolved);

}  // namespace pwc::frontend::pbc
