// Each of these checks of a workflow has a file of its own.

#pragma once

#include <filesystem>

#include "compiler/frontend/oozie/submission/application_reader.h"
#include "compiler/frontend/oozie/workflow/graph.h"
#include "compiler/frontend/oozie/workflow/project_files.h"
#include "compiler/frontend/oozie/workflow/step.h"

namespace pwc::frontend::oozie::workflow {

// Each fork has one fault at most, since the others would follow from it. The result is true
// if there is none.
bool check_fork_join(const Graph& graph, diagnostics::Diagnostics& out);

void check_unreachable_node(const Graph& graph, diagnostics::Diagnostics& out);

// The call names a node by its one argument, which is constant.
void check_empty_result(const el::Call& call, const Graph& graph, ApplicationReader& reader);

// `path` is a `<script>`, `<file>` or `<job-xml>`, which is relative to `folder`.
void check_missing_script(const EvaluatedText& path, const std::filesystem::path& folder,
                          ApplicationReader& reader);

// A property may hold a call such as `${wf:id()}`, which stays text.
void check_call_in_property(const EvaluatedText& evaluated, ApplicationReader& reader);

// A property may have left a `${name}` in a value that an action uses.
void check_unfilled_property(const EvaluatedText& evaluated, ApplicationReader& reader);

// These ask whether Oozie can start an action's program, and gives it what was meant.
void check_refused_action(const Step& step, ApplicationReader& reader);
void check_shell_syntax(const Step& step, ApplicationReader& reader);
void check_script_variables(const Step& step, ProjectFiles& files, ApplicationReader& reader);
void check_scripts(const Step& step, ProjectFiles& files, ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::workflow
