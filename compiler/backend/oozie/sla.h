// Oozie knows a deadline as an SLA, and its only alerts are the mails of an SLA.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/backend/common/context.h"
#include "compiler/backend/oozie/markup.h"

namespace pwc::backend::oozie {

// The action should end so many minutes after its nominal time.
Markup deadline_sla(std::int64_t minutes, const plan::AlertSettings& alerts);

// An action can have one SLA, so this is the source's own, its deadline, or both in one.
std::optional<Markup> coordinator_sla(plan::JobId job, const Context& context);

}  // namespace pwc::backend::oozie
