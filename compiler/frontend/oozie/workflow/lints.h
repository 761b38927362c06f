// Each of these checks of a workflow's structure has a file of its own.

#pragma once

#include <filesystem>

#include "compiler/frontend/oozie/submission/application_reader.h"
#include "compiler/frontend/oozie/workflow/graph.h"

namespace pwc::frontend::oozie::workflow {

// As in Oozie, only the first fault is reported. The result is true if there is none.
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

}  // namespace pwc::frontend::oozie::workflow
