// The command and the webhook of `[alerts]` travel in the plan without their secrets.

#pragma once

#include "compiler/ir/texts.h"
#include "compiler/project/settings.h"
#include "compiler/secrets/collector.h"

namespace pwc::secrets {

plan::AlertSettings alerts_without_secrets(const project::Settings& settings, ir::Texts& texts,
                                           Collector& collector);

}  // namespace pwc::secrets
