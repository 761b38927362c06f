#pragma once

#include <string>
#include <system_error>
#include <vector>

#include <sys/types.h>

namespace pwc::process {

struct Command {
  // The program is looked for on the command's own PATH.
  std::vector<std::string> words;

  // NAME=VALUE, laid over this process's environment, of which no secret is inherited. Of two
  // with one name, the later counts.
  std::vector<std::string> environment;

  // Empty for this process's own.
  std::string folder;
};

// Open files. Input that is left out is empty.
struct Streams {
  int input = -1;
  int output = -1;
  int errors = -1;

  // For `marker_descriptor`, in place of the output.
  int marker = -1;
};

// The child has the marker under this number, which shells leave alone. So it keeps the file open
// however it redirects its streams.
constexpr int marker_descriptor = 99;

// Starts the command in a session and process group of its own, with no signal blocked or ignored.
// Throws std::system_error.
pid_t spawn(const Command& command, Streams streams);

// Whether an error of `spawn` says nothing about the command, and would meet any other too.
bool is_host_trouble(const std::error_code& code);

// Of a status from `wait`: "exited with status 3", "was killed by signal 9 (Killed)".
std::string describe_exit(int status);

}  // namespace pwc::process
