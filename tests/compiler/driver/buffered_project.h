#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "compiler/project/project.h"
#include "compiler/source/overlay.h"

namespace pwc::driver {

// These are the bytes of a project's files, by their paths from its root.
using Sources = std::map<std::string, std::string>;

inline project::Request request_for_buffers(const std::filesystem::path& root,
                                            const Sources& sources) {
  const auto buffers = std::make_shared<source::Overlay>(source::disk());
  for (const auto& [path, bytes] : sources) {
    buffers->add_buffer(root / path, bytes);
  }
  return {.paths = {root}, .file_system = buffers};
}

}  // namespace pwc::driver
