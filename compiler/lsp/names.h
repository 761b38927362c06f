// These functions find what a name means, from the outlines of files and the symbols of units.

#pragma once

#include <set>
#include <vector>

#include "compiler/lsp/analysis.h"

namespace pwc::lsp {

using Places = std::set<source::Location>;

// The result is the shortest name that holds the place, or null.
const ir::Name* name_at(Analysis& analysis, source::Location place);

// A file that no job gives variables to, such as an included or a broken one, has those of the
// files that lead to it.
std::vector<UnitScope> scopes_of(Analysis& analysis, source::FileId file);

// The names of these other files can be used in this one.
std::vector<source::FileId> files_seen_from(Analysis& analysis, source::FileId file);

// Each place is that of the name in a definition. Jobs that share a file may each have their own.
Places definitions_of(Analysis& analysis, const ir::Name& name);

// The result has the uses and the definitions.
std::vector<const ir::Name*> namesakes_of(Analysis& analysis, const ir::Name& name);

// Each place is the start of a file that the path at the cursor leads to.
Places files_named_at(Analysis& analysis, source::Location cursor);

}  // namespace pwc::lsp
