#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

namespace pwc::backend {

struct TemporaryFileOptions {
  bool is_executable = false;

  // A synced file is on the disk by the time that the call returns.
  bool is_synced = false;
};

// The new file is meant to be renamed to `destination`. If a file is there, the new one gets its
// owner, mode and access list, so that what an operator has closed stays closed. A failure leaves
// no file.
std::error_code write_temporary_file(const std::filesystem::path& temporary,
                                     std::string_view content,
                                     const std::filesystem::path& destination,
                                     TemporaryFileOptions options);

}  // namespace pwc::backend
