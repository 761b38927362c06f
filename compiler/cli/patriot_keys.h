// These say what the keys of a `patriot.ini` mean to `pwc`, besides those of the store. A fault is
// thrown as a Failure.

#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "runtime/terminal/patriot_ini.h"

namespace pwc::cli {

using terminal::PatriotIni;

// Each node is written as `--node` takes it.
std::vector<std::string> worker_nodes(const PatriotIni& ini);

// `pwc-run` takes these settings, which include the secrets, from its environment.
std::map<std::string, std::string> worker_environment(const PatriotIni& ini);

// A worker's process id and log go in this folder, which is `run/` in Patriot's home.
std::filesystem::path worker_folder(const PatriotIni& ini);

std::vector<std::string> meaningless_keys(const PatriotIni& ini);

}  // namespace pwc::cli
