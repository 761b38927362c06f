#pragma once

#include <filesystem>

#include "compiler/diagnostics/catalogue.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::project {

// Reads a `pwc.toml` into settings that have their root already.
void read_settings(const std::filesystem::path& path, diagnostics::Catalogue catalogue,
                   Settings& settings, source::Files& files, diagnostics::Diagnostics& out);

}  // namespace pwc::project
