// These functions write the unit files. Of what users wrote, only comments and host names get into
// them: the commands are in the plan.

#pragma once

#include <string>
#include <vector>

#include "compiler/backend/common/context.h"
#include "compiler/backend/systemd/services.h"

namespace pwc::backend::systemd {

// `project` is an identifier.
std::string target_name(const std::string& project);

// The name has no `.timer` or `.service` at its end.
std::string unit_name(const std::string& project, const Service& service);

std::string target_unit(const std::string& project, const std::vector<Service>& services);
std::string timer_unit(const Context& context, const std::string& project, const Service& service);
std::string service_unit(const Context& context, const std::string& project,
                         const Service& service);

}  // namespace pwc::backend::systemd
