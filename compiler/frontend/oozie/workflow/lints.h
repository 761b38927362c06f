// The checks of a workflow's structure, each in a file of its own.

#pragma once

#include <filesystem>

#include "compiler/frontend/oozie/submission/application_reader.h"
#include "compiler/frontend/oozie/workflow/graph.h"

namespace pwc::frontend::oozie::workflow {

// Reports the first fault, as Oozie does. Returns whether there is none.
bool check_fork_join(const Graph& graph, diagnostics::Diagnostics& out);

void check_unreachable_node(const Graph& graph, diagnostics::Diagnostics& out);

// `path` is a `<script>`, `<file>` or `<job-xml>`, which is relative to `folder`.
void check_missing_script(const EvaluatedText& path, const std::filesystem::path& folder,
                          ApplicationReader& reader);

// For a value that an action uses, in which a property may have left a `${name}`.
void check_unfilled_property(const EvaluatedText& evaluated, ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::workflow
