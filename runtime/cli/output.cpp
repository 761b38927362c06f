#include "runtime/cli/output.h"

#include <cstdio>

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

}  // namespace pwc::run_cli
