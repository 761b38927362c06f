#pragma once

#include <string>
#include <system_error>
#include <vector>

#include <sys/types.h>

namespace pwc::process {

struct Command {
  // The program is looked for on the command's own PATH.
  std::vector<std::string> words;

  // Each NAME=VALUE is laid over this process's environment, of which no secret is inherited. Of
  // two with one name, the later counts.
  std::vector<std::string> environment;

  // An empty folder means this process's own.
  std::string folder;
};

// Each stream is an open file. Input that is left out is empty.
struct Streams {
  int input = -1;
  int output = -1;
  int errors = -1;

  // The child has this file under `marker_descriptor`, or its output if this is left out.
  int marker = -1;
};

// The child has the marker under this number, which shells leave alone. So it keeps the file open
// however it redirects its streams.
constexpr int marker_descriptor = 99;

// The command starts in a session and process group of its own, with no signal blocked or ignored.
// A failure is thrown as a std::system_error.
pid_t spawn(const Command& command, Streams streams);

// Host trouble is an error of `spawn` that says nothing about the command, and would meet any other
// too.
bool is_host_trouble(const std::error_code& code);

// A status from `wait` becomes "exited with status 3" or "was killed by signal 9 (Killed)".
std::string describe_exit(int status);

}  // namespace pwc::process
