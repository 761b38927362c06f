#pragma once

#include "compiler/frontend/oozie/workflow/action.h"

namespace pwc::frontend::oozie::workflow {

// Where a path is that the action deletes, moves or writes: on its name node, unless it says
// otherwise. Reports one that the runtime will refuse, and throws an Obstacle for a relative one.
ir::Text changed_path(const ir::Text& written, source::Span span, const Action& action);

}  // namespace pwc::frontend::oozie::workflow
