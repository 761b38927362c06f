#pragma once

#include "compiler/ir/importer.h"
#include "runtime/plan/plan.h"

namespace pwc::link {

// This replaces the id of each expression in the job with the one that the importer gives it. The
// id of the schedule stays.
void relocate(plan::Job& job, ir::Importer& importer);

}  // namespace pwc::link
