// Deadlocks as findings show them.

#pragma once

#include <string>
#include <vector>

#include "compiler/checks/context.h"
#include "compiler/diagnostics/diagnostics.h"

namespace pwc::checks {

using WaitPath = std::vector<dependencies::Wait>;

// One for each mistake. Deadlocks that pass through the same requirement in the sources are taken
// to be the same one, at another hour or in another turn of a loop.
std::vector<WaitPath> distinct_paths(const Context& context, dependencies::Deadlock::Kind kind);

source::Span place_of(const Context& context, const dependencies::Wait& wait);

// "`a` -> `b` -> `a`".
std::string describe_path(const Context& context, const WaitPath& path);

// Labels the finding with the first wait, and adds a note for each of the others.
void explain_path(const Context& context, const WaitPath& path, diagnostics::Diagnostic& finding);

}  // namespace pwc::checks
