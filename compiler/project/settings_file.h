#pragma once

#include <filesystem>

#include "compiler/diagnostics/catalogue.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::project {

// A `pwc.toml` is read into `settings`, which must have their root already.
void read_settings(const std::filesystem::path& path, diagnostics::Catalogue catalogue,
                   Settings& settings, source::Files& files, diagnostics::Diagnostics& out);

}  // namespace pwc::project
