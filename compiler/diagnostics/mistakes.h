// Passes that know nothing of each other can report one mistake twice.

#pragma once

#include <vector>

#include "compiler/diagnostics/diagnostics.h"

namespace pwc::diagnostics {

// Makes such findings notes of the one that is kept. The order stays.
std::vector<Diagnostic> one_for_each_mistake(std::vector<Diagnostic> findings);

}  // namespace pwc::diagnostics
