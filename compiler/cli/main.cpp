#include "compiler/cli/arguments.h"
#include "runtime/terminal/program.h"

int main(int argc, char** argv) {
  return pwc::terminal::exit_status_of("pwc", [&] { return pwc::cli::dispatch(argc, argv); });
}
