#pragma once

#include "compiler/frontend/oozie/workflow/action.h"

namespace pwc::frontend::oozie::workflow {

// Where a path is that the action deletes, moves or writes: on its name node, unless it says
// otherwise. Reports one that the runtime will refuse, and throws an Obstacle for a relative one.
ir::Text changed_path(const ir::Text& written, source::Span span, const Action& action);

// Reports a mount that covers a path as it is written, but not where the name node has put it.
void check_bypassed_mount(const ir::Text& written, const ir::Text& path, source::Span span,
                          const Context& context);

// For a path that a Hadoop client deletes or overwrites. Reports one that is left to the client's
// default file system. No mount counts, since the client knows of none.
void check_client_target(const ir::Text& target, const Words& arguments, const Action& action);

}  // namespace pwc::frontend::oozie::workflow
