#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>

#include <fmt/core.h>

#include "compiler/cli/commands.h"

namespace pwc::cli {

// The folder is removed, with all that it holds, when this object goes.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "pwc-XXXXXX";
    if (error) {
      throw Failure("cannot use the folder for temporary files, $TMPDIR or else /tmp: " +
                    error.message());
    }
    if (mkdtemp(name.data()) == nullptr) {
      throw Failure(fmt::format("cannot make the folder `{}`: {}", name, std::strerror(errno)));
    }
    path_ = name;
  }

  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string file(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace pwc::cli
