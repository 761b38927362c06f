#include "compiler/cli/output.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fmt/core.h>
#include <unistd.h>

#include "compiler/cli/commands.h"

namespace pwc::cli {
namespace {

[[noreturn]] void fail_to_write() {
  throw Failure(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

std::string_view environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

void write_data(std::string_view data) {
  if (std::fwrite(data.data(), 1, data.size(), stdout) != data.size()) {
    fail_to_write();
  }
}

void flush_data() {
  if (std::fflush(stdout) != 0) {
    fail_to_write();
  }
}

void write_message(std::string_view message) {
  flush_data();
  std::fwrite(message.data(), 1, message.size(), stderr);
}

bool messages_take_colour() {
  return isatty(STDERR_FILENO) != 0 && environment_value("NO_COLOR").empty() &&
         environment_value("TERM") != "dumb";
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace pwc::cli
