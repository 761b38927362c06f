#include "compiler/cli/output.h"

#include <cstdio>
#include <cstdlib>

#include <unistd.h>

#include "runtime/terminal/output.h"

namespace pwc::cli {
namespace {

std::string_view environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

void write_data(std::string_view data) {
  // The flush reports the failure, so that a long listing stops there.
  if (std::fwrite(data.data(), 1, data.size(), stdout) != data.size()) {
    terminal::flush_data();
  }
}

void write_message(std::string_view message) {
  terminal::flush_data();
  std::fwrite(message.data(), 1, message.size(), stderr);
}

bool messages_take_colour() {
  return isatty(STDERR_FILENO) != 0 && environment_value("NO_COLOR").empty() &&
         environment_value("TERM") != "dumb";
}

}  // namespace pwc::cli
