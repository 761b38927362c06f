#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "compiler/diagnostics/catalogue.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/project/inputs.h"
#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::project {

// What the command line says about the sources. Paths are as they were typed.
struct Request {
  // At least one.
  std::vector<std::filesystem::path> paths;

  // Empty for the nearest `pwc.toml`.
  std::filesystem::path settings_file;

  std::map<std::string, std::string> properties;
  std::vector<SourceMapping> sources;

  // The sources and pwc.toml are read from here, and from nowhere else.
  source::SharedFileSystem file_system = source::disk();
};

// A request names something that is not there, or is not what it should be.
class RequestError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Project {
  Settings settings;
  Inputs inputs;
};

// Finds the root, confines `files` to the project, reads its `pwc.toml` and lists the sources.
// Throws RequestError.
Project open(const Request& request, diagnostics::Catalogue catalogue, source::Files& files,
             diagnostics::Diagnostics& out);

// The `pwc.toml` at or above an absolute path.
std::optional<std::filesystem::path> nearest_settings_file(const std::filesystem::path& start,
                                                           const source::FileSystem& file_system);

// Absolute and normal, with no slash at the end. Links stay as they are written, except before a
// `..`, which leads up from where the link points.
std::filesystem::path normal_path(const std::filesystem::path& path,
                                  const source::FileSystem& file_system);

}  // namespace pwc::project
