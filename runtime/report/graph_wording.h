// These say where a run's products come from, for `upstream` and the console's graph.

#pragma once

#include <string>

#include "runtime/operations/graph_around.h"
#include "runtime/operations/upstream.h"

namespace pwc::report {

// This gives "sh_load_2027-01-05, failed", "made outside the project", or the like.
std::string describe_source(const operations::Dependency& dependency);

// This says what the node's standing does not, and may be empty.
std::string graph_note(const operations::DetailedNode& detailed);

}  // namespace pwc::report
