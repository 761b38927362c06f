// Findings are printed in the logs of builds, so they must not show a secret either.

#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"
#include "compiler/source/files.h"

namespace pwc::secrets {

// The file may be in any of the languages of the sources, and need not parse.
Finds find_in_source(const Names& names, const source::File& file);

// Blanks out the secrets in the messages, and points the findings at copies of their files in which
// the same is done. `known` has the values that compiling has met. The files are searched as well,
// for those that it did not get to.
void hide_in_findings(const Names& names,
                      const std::set<std::pair<source::Location, std::string>>& known,
                      source::Files& files, std::vector<diagnostics::Diagnostic>& findings);

}  // namespace pwc::secrets
