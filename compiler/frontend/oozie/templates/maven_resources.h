#pragma once

#include <vector>

#include "compiler/frontend/oozie/templates/maven_filter.h"

namespace pwc::frontend::oozie::templates {

// These are the sets that the module's resources and assemblies filter, in any of its profiles.
// Those of the active profiles come first.
std::vector<FilteredSet> filtered_sets_of(const MavenModule& module,
                                          const project::Settings& settings, source::Files& files);

}  // namespace pwc::frontend::oozie::templates
