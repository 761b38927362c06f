#include <csignal>

#include "runtime/cli/arguments.h"
#include "runtime/process/keeper.h"
#include "runtime/process/lease_watchdog.h"
#include "runtime/terminal/program.h"

int main(int argc, char** argv) {
  pwc::terminal::fill_standard_streams();

  // A limit on the size of files is then an error of the write, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);

  return pwc::terminal::exit_status_of("pwc-run", [&] {
    if (argc == 2 && argv[1] == pwc::process::watchdog_command) {
      pwc::process::serve_as_watchdog();
      return 0;
    }
    if (argc == 2 && argv[1] == pwc::process::keeper_command) {
      pwc::process::serve_as_keeper();
      return 0;
    }
    return pwc::run_cli::dispatch(argc, argv);
  });
}
