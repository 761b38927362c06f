// `pwc check` keeps a baseline up to date through these. An entry for a file that the request's
// PATHs leave out is neither stale nor removed.

#pragma once

#include <filesystem>

#include "compiler/driver/accepted.h"

namespace pwc::cli {

// The findings move from the compilation into the file, unless the sources could not be checked. A
// Failure is thrown if another file is in the way.
void write_baseline(const std::filesystem::path& typed, const project::Request& request,
                    driver::Compilation& compilation);

// This says what a baseline has hidden, and what it lists in vain. `typed` is empty for the
// project's own.
void report_known(const driver::Hidden& hidden, const project::Request& request,
                  const project::Settings& settings, const std::filesystem::path& typed);

}  // namespace pwc::cli
