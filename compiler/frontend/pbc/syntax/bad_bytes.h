#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/source/files.h"

namespace pwc::frontend::pbc {

// This is `check_usable` for a file of Ruby, which allows any bytes in its comments.
bool check_usable_as_code(const source::Files& files, source::FileId id,
                          diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::pbc
