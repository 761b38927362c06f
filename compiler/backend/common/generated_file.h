#pragma once

#include <string>
#include <vector>

namespace pwc::backend {

struct GeneratedFile {
  // The path starts at the output folder, and has `/` between its parts.
  std::string path;

  std::string content;
  bool is_executable = false;
};

using GeneratedFiles = std::vector<GeneratedFile>;

}  // namespace pwc::backend
