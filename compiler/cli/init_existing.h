#pragma once

#include <filesystem>

#include "compiler/driver/compile.h"

namespace pwc::cli {

// This writes the pwc.toml that the findings in a folder ask for, and says what to do next.
void init_existing(const std::filesystem::path& folder, const driver::Options& compiler);

}  // namespace pwc::cli
