#include "runtime/console/output.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include <fmt/core.h>

#include "runtime/console/program.h"

namespace pwc::console {

void flush_data() {
  const bool has_failed = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  if (has_failed) {
    throw Failure(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace pwc::console
