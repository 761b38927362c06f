// How the clients of outside file systems are asked whether a path exists.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/process/helper.h"

namespace pwc::process {

struct Client {
  std::vector<std::string> words;

  // How many paths one call takes.
  std::size_t batch_size = 1;

  // A path as the client wants it. Throws std::invalid_argument for one that it cannot be given.
  std::string (*argument)(const std::string& path) = nullptr;

  // Whether the result shows the argument to be there. Nothing when it shows neither.
  std::optional<bool> (*is_there)(const std::string& argument,
                                  const HelperResult& result) = nullptr;
};

// A path as Hadoop's shell wants it, which takes a pattern.
std::string hdfs_argument(const std::string& path);

// The project's probe for the scheme, or else the usual client.
std::optional<Client> client_for(const plan::Plan& plan, std::string_view scheme);

}  // namespace pwc::process
