// The Oozie back end translates job templates into a bundle, with its coordinators and workflows.

#pragma once

#include "compiler/backend/common/context.h"

namespace pwc::backend::oozie {

// The program must have been compiled so that it keeps its Oozie sources.
GeneratedFiles generate(const Context& context);

}  // namespace pwc::backend::oozie
