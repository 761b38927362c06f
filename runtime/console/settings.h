#pragma once

#include <filesystem>
#include <optional>

#include "runtime/console/access/gate.h"
#include "runtime/console/http/server.h"
#include "runtime/operations/context.h"

namespace pwc::console {

struct Settings {
  operations::Context context;
  http::ServerSettings server;
  access::GateSettings gate;

  // The path is empty unless the command line names one.
  std::filesystem::path token_file;

  // Other hosts can reach the console, by its address or through a proxy.
  bool is_exposed = false;

  bool only_lists_routes = false;
};

// There are none if the command line has asked for help or the version, which is then printed. A
// fault is thrown as a terminal::Failure.
std::optional<Settings> read_settings(int argc, char** argv);

}  // namespace pwc::console
