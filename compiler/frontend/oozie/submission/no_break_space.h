#pragma once

#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/submission/missing_variables.h"
#include "compiler/frontend/oozie/submission/properties_file.h"
#include "compiler/source/files.h"

namespace pwc::frontend::oozie {

// Java takes no such character for a space, so it becomes part of the key or the value. When that
// is why a variable is missing, this reports it in that variable's stead.
void check_no_break_space(const PropertyLine& line, const source::Files& files,
                          std::vector<MissingVariable>& missing, diagnostics::Diagnostics& out);

bool has_no_break_space(std::string_view text);

}  // namespace pwc::frontend::oozie
