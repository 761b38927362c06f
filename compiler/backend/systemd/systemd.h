#pragma once

#include "compiler/backend/common/context.h"

namespace pwc::backend::systemd {

// The export is the plan, and units that wake `pwc-run tick` on it, as system or as user units.
GeneratedFiles generate(const Context& context);

}  // namespace pwc::backend::systemd
