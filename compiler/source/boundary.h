// `pwc check` runs on other people's changes, so neither a source nor a link among the sources may
// make it read anything but the project.

#pragma once

#include <filesystem>
#include <system_error>
#include <vector>

#include "compiler/source/file_system.h"

namespace pwc::source {

// A read that leaves the boundary fails with this error, as it does under Linux's RESOLVE_BENEATH.
constexpr std::errc outside_boundary = std::errc::cross_device_link;

// The result reads only the places, which are files, or folders with all that is below them. It
// remembers where folders lead, so it serves one compilation.
SharedFileSystem confine(SharedFileSystem base, const std::vector<std::filesystem::path>& places);

}  // namespace pwc::source
