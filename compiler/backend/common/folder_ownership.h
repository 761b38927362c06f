// An output folder belongs to one project. A build of another would remove the first one's files.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/project/manifest.h"
#include "runtime/plan/plan.h"

namespace pwc::backend {

project::Owner owner_of(const plan::Plan& plan, const std::string& name);

// A std::runtime_error is thrown if the folder holds the files of another project. `sources` are
// the absolute PATHs.
void require_own_folder(const std::filesystem::path& folder, const project::Owner& owner,
                        const std::vector<std::filesystem::path>& sources);

// The output has the same bytes from every checkout, so the record is an extended attribute.
void record_sources(const std::filesystem::path& folder,
                    const std::vector<std::filesystem::path>& sources);

}  // namespace pwc::backend
