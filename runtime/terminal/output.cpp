#include "runtime/terminal/output.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include <absl/strings/str_format.h>

#include "runtime/terminal/program.h"

namespace pwc::terminal {

void flush_data() {
  const bool has_failed = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  if (has_failed) {
    throw Failure(absl::StrFormat("cannot write to standard output: %s", std::strerror(errno)));
  }
}

}  // namespace pwc::terminal
