// A job or its bundle may turn off the alerts of a coordinator's SLA, for all actions or for some.

#pragma once

#include <optional>
#include <string>

#include "compiler/frontend/oozie/submission/application_reader.h"

namespace pwc::frontend::oozie::coordinator {

// The result is `plan::Sla::is_silent`, for the coordinator of this name.
std::optional<plan::NumberId> read_disabled_alerts(const std::string& name,
                                                   ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::coordinator
