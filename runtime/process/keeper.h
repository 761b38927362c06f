// Each command of an attempt is the child of a keeper, which is a second process of this program.
//
// Linux gives the keeper every orphan below it, so all that the command starts stays its
// descendant, whatever it does to its session, its environment and its descriptors. The keeper also
// copies the command's output from a pipe to the log: a job that had the log itself would empty it
// with `> /dev/stderr`. It stays for as long as any of those processes, even if the runtime dies.

#pragma once

#include <string_view>
#include <vector>

#include <unistd.h>

#include "runtime/process/process_table.h"

namespace pwc::process {

// The runtime starts its own program as a keeper with this argument.
constexpr std::string_view keeper_command = "--keeper";

// A keeper's process has the first name, and takes the second once no runtime is waiting for its
// command.
constexpr const char* keeper_name = "pwc-keeper";
constexpr const char* lone_keeper_name = "pwc-lone-keeper";

// A keeper has the attempt's log open under this number, for as long as it keeps any process.
constexpr int keeper_marker_descriptor = STDERR_FILENO;

// These are the processes below a keeper. No signal for their groups reaches the keeper.
std::vector<Process> kept_by(pid_t keeper, const ProcessTable& table);

// The keeper's process runs this. It reads orders from its standard input, and reports on its
// standard output. It takes no other order after a command that has left processes behind.
void serve_as_keeper();

}  // namespace pwc::process
