#pragma once

#include "runtime/operations/status.h"

namespace pwc::run_cli {

// This prints a letter for each cell, and then what the letters mean.
void print_grid(const operations::Grid& grid);

}  // namespace pwc::run_cli
