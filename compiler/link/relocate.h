#pragma once

#include "compiler/ir/importer.h"
#include "runtime/plan/plan.h"

namespace pwc::link {

// Each expression in the job gets the id that the importer gives it. The id of the schedule stays.
void relocate(plan::Job& job, ir::Importer& importer);
void relocate(plan::AlertSettings& alerts, ir::Importer& importer);

}  // namespace pwc::link
