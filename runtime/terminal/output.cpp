#include "runtime/terminal/output.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include <absl/strings/str_format.h>
#include <unistd.h>

#include "runtime/support/files.h"
#include "runtime/support/prose.h"
#include "runtime/terminal/program.h"

namespace pwc::terminal {

void flush_data() {
  const bool has_failed = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  if (has_failed) {
    throw Failure(absl::StrFormat("cannot write to standard output: %s", std::strerror(errno)));
  }
}

void print_message(std::string_view line) {
  std::fflush(stdout);
  support::write_all(STDERR_FILENO, support::printable(line) + (line.ends_with('\n') ? "" : "\n"));
}

}  // namespace pwc::terminal
