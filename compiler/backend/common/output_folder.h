#pragma once

#include <filesystem>

#include "compiler/backend/common/generated_file.h"
#include "compiler/project/manifest.h"

namespace pwc::backend {

// The files take the place of those that the last build wrote in the folder. No other file is
// touched, nor one that is already as it should be.
//
// A std::runtime_error is thrown if a file cannot be written, or if one that no build wrote is in
// the way. Every file is written in full before the first is replaced.
void write_folder(const GeneratedFiles& files, const project::Owner& owner,
                  const std::filesystem::path& folder);

}  // namespace pwc::backend
