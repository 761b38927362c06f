#pragma once

#include <filesystem>
#include <optional>

#include "compiler/frontend/oozie/submission/document_loader.h"
#include "compiler/frontend/oozie/submission/properties_file.h"

namespace pwc::frontend::oozie {

// This reads the file of `oozie job -config`, which has properties or a `<configuration>`. If there
// is no result, a finding says why.
std::optional<PropertiesFile> read_job_file(const std::filesystem::path& path,
                                            DocumentLoader& loader);

}  // namespace pwc::frontend::oozie
