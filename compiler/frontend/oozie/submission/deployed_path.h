#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace pwc::frontend::oozie {

// A place on the cluster is kept in the one spelling that all the ways to write it share.
struct DeployedPath {
  // A variable without a value, such as `${user.name}`, becomes `?`.
  static DeployedPath parse(std::string_view uri);

  // What either leaves out of its scheme and server may be the other's.
  bool may_share_file_system_with(const DeployedPath& other) const;

  // The path is shown as it would be written under `[sources]`.
  std::string shown() const;

  auto operator<=>(const DeployedPath&) const = default;

  std::string scheme;
  std::string server;

  // The path has the form that path_text.h describes.
  std::string path;
};

}  // namespace pwc::frontend::oozie
