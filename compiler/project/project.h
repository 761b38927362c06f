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

// A request is what the command line says about the sources. Paths are as they were typed.
struct Request {
  // There is at least one path.
  std::vector<std::filesystem::path> paths;

  // When this is empty, the nearest `pwc.toml` is used.
  std::filesystem::path settings_file;

  std::map<std::string, std::string> properties;
  std::vector<SourceMapping> sources;

  // If no plan will be made, nothing is asked for that only a plan needs, such as `user.name`. The
  // program may then hold stand-ins, and must never run.
  bool is_only_checked = false;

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

// Opening finds the root, confines `files` to the project, reads its `pwc.toml` and lists the
// sources. A bad request is thrown as a RequestError.
Project open(const Request& request, diagnostics::Catalogue catalogue, source::Files& files,
             diagnostics::Diagnostics& out);

// This tells whether the root holds jobs that the PATHs do not choose. `files` are those that the
// compilation has read.
bool leaves_out_jobs(const Project& project, const source::Files& files);

// The search for a `pwc.toml` goes up from `start`, which is an absolute path.
std::optional<std::filesystem::path> nearest_settings_file(const std::filesystem::path& start,
                                                           const source::FileSystem& file_system);

// The result is absolute and normal, with no slash at the end. Links stay as they are written,
// except before a `..`, which leads up from where the link points.
std::filesystem::path normal_path(const std::filesystem::path& path,
                                  const source::FileSystem& file_system);

}  // namespace pwc::project
