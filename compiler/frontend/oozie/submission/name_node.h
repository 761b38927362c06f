#pragma once

#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie {

// Where a job's paths without a scheme are. Oozie has the cluster's default for this, which the
// sources do not hold, so it is the first of these that the job has:
//
//   - a property named like `nameNode`, or `fs.defaultFS`
//   - the `<name-node>` in its workflow's `<global>`, or else in its first action that has one
//   - the cluster on which its application is deployed
//
// A constant is spelt as `plan::file_system_of` does. Empty when the job names none. `workflow` is
// null for one that the project lacks.
ir::Text name_node_of(const Configuration& configuration, const xml::Element* workflow);

}  // namespace pwc::frontend::oozie
