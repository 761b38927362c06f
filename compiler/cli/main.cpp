#include "compiler/cli/arguments.h"
#include "runtime/console/program.h"

int main(int argc, char** argv) {
  return pwc::console::exit_status_of("pwc", [&] { return pwc::cli::dispatch(argc, argv); });
}
