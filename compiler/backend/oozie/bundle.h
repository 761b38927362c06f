// The export is submitted as bundles, with properties files that start them.

#pragma once

#include <string>

#include "compiler/backend/oozie/deployment.h"

namespace pwc::backend::oozie {

// The output is deployed under this root, unless that is changed in `job.properties`.
std::string deployed_root(const Context& context);

// The coordinators of PBC jobs run on the project's dates, from `pwcStart` on.
time::DateRange batch_dates(const Context& context);

// There is one bundle, unless the coordinators differ in their processing zones or kick-off times.
void add_bundles(const Context& context, Deployment& deployment);

// A submission is a properties file in which `key` names an application of the output.
void add_submission(const std::string& path, const std::string& key, const std::string& application,
                    const Properties& properties, const Context& context, Deployment& deployment);

}  // namespace pwc::backend::oozie
