#pragma once

#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie {

// The name node is where a job's paths without a scheme are. Oozie has the cluster's default for
// this, which the sources do not hold, so it is the first of these that the job has:
//
//   - a property named like `nameNode`, or `fs.defaultFS`
//   - the `<name-node>` in its workflow's `<global>`, or else the one on which its actions agree
//   - the cluster on which its application is deployed
//   - such a property under `[default_properties]`
//
// A constant is spelt as `support::file_system_of` does. The result is empty when the job names
// none. `workflow` is null for one that the project lacks.
ir::Text name_node_of(const Configuration& configuration, const xml::Element* workflow);

// Only the first item of that list is tried.
ir::Text name_node_property_of(const Configuration& configuration);

bool actions_differ_in_name_node(const xml::Element& workflow, const Configuration& configuration);

}  // namespace pwc::frontend::oozie
