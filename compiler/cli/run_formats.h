// The formats of `pwc expand`. Each result ends with a line end.

#pragma once

#include <string>

#include "compiler/cli/run_view.h"

namespace pwc::cli {

std::string run_to_text(const RunView& run);
std::string run_to_json(const RunView& run);

}  // namespace pwc::cli
