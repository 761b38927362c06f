#pragma once

#include <string>
#include <vector>

namespace pwc::backend {

struct GeneratedFile {
  // From the output folder, with `/` between its parts.
  std::string path;

  std::string content;
  bool is_executable = false;
};

using GeneratedFiles = std::vector<GeneratedFile>;

}  // namespace pwc::backend
