// A `.properties` file has comments only on lines of their own.

#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/submission/properties_file.h"
#include "compiler/source/files.h"

namespace pwc::frontend::oozie {

void check_comment_in_value(const PropertyLine& line, const source::Files& files,
                            diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::oozie
