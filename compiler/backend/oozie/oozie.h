// Translates job templates into a bundle, with its coordinators and workflows.

#pragma once

#include "compiler/backend/common/context.h"

namespace pwc::backend::oozie {

// The context has its `oozie_sources`.
GeneratedFiles generate(const Context& context);

}  // namespace pwc::backend::oozie
