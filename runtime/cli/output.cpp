#include "runtime/cli/output.h"

#include <cstdio>

#include <unistd.h>

#include "runtime/support/files.h"

namespace pwc::run_cli {

void print_data(std::string_view text) {
  print_raw(terminal::printable(text));
}

void print_raw(std::string_view bytes) {
  std::fwrite(bytes.data(), 1, bytes.size(), stdout);
}

void print_message(std::string_view line) {
  std::fflush(stdout);
  support::write_all(STDERR_FILENO, terminal::printable(line) + (line.ends_with('\n') ? "" : "\n"));
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string lines;

  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines.append(margin).append(line).append("\n");
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

std::string table_line(std::string line) {
  line.erase(line.find_last_not_of(' ') + 1);
  line += '\n';
  return line;
}

}  // namespace pwc::run_cli
