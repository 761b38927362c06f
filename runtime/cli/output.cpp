#include "runtime/cli/output.h"

#include <cstdio>

#include <unistd.h>

#include "runtime/support/files.h"

namespace pwc::run_cli {

void print_data(std::string_view text) {
  print_raw(support::printable(text));
}

void print_raw(std::string_view bytes) {
  std::fwrite(bytes.data(), 1, bytes.size(), stdout);
}

void print_row(const support::Json& row) {
  print_data(support::to_json_text(row));
  print_raw("\n");
}

void print_message(std::string_view line) {
  std::fflush(stdout);
  support::write_all(STDERR_FILENO, support::printable(line) + (line.ends_with('\n') ? "" : "\n"));
}

}  // namespace pwc::run_cli
