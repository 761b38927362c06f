// Findings show a deadlock as a path of waits.

#pragma once

#include <string>
#include <vector>

#include "compiler/checks/context.h"
#include "compiler/diagnostics/diagnostics.h"

namespace pwc::checks {

using WaitPath = std::vector<dependencies::Wait>;

// Each mistake gives one path. Deadlocks that pass through the same requirement in the sources are
// taken to be the same one, at another hour or in another turn of a loop.
std::vector<WaitPath> distinct_paths(const Context& context, dependencies::Deadlock::Kind kind);

bool waits_for_later_date(const dependencies::Wait& wait);

// A job that is missing could make a product sooner, and then nothing would wait for a later date.
bool may_be_met_sooner(const Context& context, const WaitPath& path);

source::Location place_of(const Context& context, const dependencies::Wait& wait);

// A path reads like "`a` -> `b` -> `a`".
std::string describe_path(const Context& context, const WaitPath& path);

// The first wait labels the finding, and each of the others adds a note.
void explain_path(const Context& context, const WaitPath& path, diagnostics::Diagnostic& finding);

}  // namespace pwc::checks
