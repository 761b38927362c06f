// A mistake is an error only where it fails a run in which nothing else goes wrong.

#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/diagnostics/diagnostics.h"

namespace pwc::frontend::oozie {

// The reach says which runs evaluate a part of a workflow.
enum class Reach : std::uint8_t { Success, ErrorPath, KillMessage, Never };

// The text says why a mistake with that reach is no error.
const char* reason_for(Reach reach);

// Unless a successful run comes there, the errors that have been reported since `out` had the size
// `first` become warnings. Those that would make Oozie refuse a whole file stay as they are.
void soften_errors(Reach reach, std::size_t first, diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::oozie
