// `<launcher>` and the `oozie.launcher.` properties set up the container in which Oozie ran an
// action's client. Its size, queue, priority and access lists mean nothing without it.

#pragma once

#include <string_view>

#include "compiler/frontend/oozie/workflow/action.h"

namespace pwc::frontend::oozie::workflow {

// The launcher's variables are set, and the settings that cannot be honoured are reported. `client`
// is the usual name of the program that does the work.
void apply_launcher_settings(Action& action, std::string_view client);

// The options are the action's own `<java-opts>` and `<java-opt>`, or else the launcher's.
ir::Text java_options(Action& action);

// Those options are added to the variable in which the client's start script looks for them.
void pass_java_options(Action& action, const char* variable);

// The result names the server's shared libraries that the action asks for.
Words shared_libraries(Action& action);

}  // namespace pwc::frontend::oozie::workflow
