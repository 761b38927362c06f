#pragma once

#include "compiler/frontend/oozie/workflow/action.h"

namespace pwc::frontend::oozie::workflow {

// A path that the action deletes, moves or writes is on its name node, unless it says otherwise.
// One that the runtime will refuse is reported, and a relative one throws an Obstacle.
ir::Text changed_path(const ir::Text& written, source::Location location, const Action& action);

// A mount is reported if it covers a path as written, but not where the name node has put it.
void check_bypassed_mount(const ir::Text& written, const ir::Text& path, source::Location location,
                          const Context& context);

// A path that a Hadoop client deletes or overwrites is reported if it is left to the client's
// default file system. No mount counts, since the client knows of none.
void check_client_target(const ir::Text& target, const Words& arguments, const Action& action);

}  // namespace pwc::frontend::oozie::workflow
