#pragma once

#include "compiler/backend/common/context.h"

namespace pwc::backend::systemd {

// The plan, and the units that wake `pwc-run tick` on it. They serve as system or as user units.
GeneratedFiles generate(const Context& context);

}  // namespace pwc::backend::systemd
