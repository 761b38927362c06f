// Patriot's commands are fronts for `check`, `build` and `pwc-run`. `execute` has its own file.

#pragma once

#include <string>

#include "compiler/cli/commands.h"
#include "compiler/cli/patriot_keys.h"

namespace pwc::cli {

// The file is the one that `-c` names, or else `config/patriot.ini` if there is one. The user is
// told which of its keys mean nothing here.
PatriotIni read_config(const Options& options, const std::string& section);

// The option tells `pwc-run` that the PATHs may be only a part of their project, and which.
std::string part_option(const Options& options, const project::Settings& settings);

Exit validate(const Options& options);
Exit register_runs(const Options& options);
Exit worker(const Options& options);
Exit job(const Options& options);

}  // namespace pwc::cli
