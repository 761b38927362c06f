#pragma once

#include "compiler/backend/common/context.h"

namespace pwc::backend::oozie {

// Oozie has no pools, and its alerts are mails. Each setting of pwc.toml that asks for more is
// reported once, however many jobs it is for.
void report_unsupported_settings(const Context& context);

}  // namespace pwc::backend::oozie
