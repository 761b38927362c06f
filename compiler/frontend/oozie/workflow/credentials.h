// Oozie's server got delegation tokens for an action's credentials. Here a client logs in with the
// Kerberos ticket of its account, for which it needs to know the service's principal.

#pragma once

#include <string_view>

#include "compiler/frontend/oozie/workflow/action_configuration.h"

namespace pwc::frontend::oozie::workflow {

inline constexpr std::string_view hive2_principal_property = "hive2.server.principal";

// The configuration gains the properties of the credentials that the action names, and what they
// mean to a client.
void apply_credentials(const Action& action, ActionConfiguration& configuration);

}  // namespace pwc::frontend::oozie::workflow
