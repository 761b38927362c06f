// What is submitted: bundles, and the properties files that start them.

#pragma once

#include <string>

#include "compiler/backend/oozie/deployment.h"

namespace pwc::backend::oozie {

// Where the output is deployed, unless that is changed in `job.properties`.
std::string deployed_root(const Context& context);

// The dates on which the coordinators of PBC jobs run: those of the project, from `pwcStart` on.
time::DateRange batch_dates(const Context& context);

// One, unless the coordinators differ in their processing zones or kick-off times.
void add_bundles(const Context& context, Deployment& deployment);

// A properties file in which `key` names an application of the output.
void add_submission(const std::string& path, const std::string& key, const std::string& application,
                    const Properties& properties, const Context& context, Deployment& deployment);

}  // namespace pwc::backend::oozie
