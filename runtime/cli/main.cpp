#include <csignal>

#include <fcntl.h>
#include <unistd.h>

#include "runtime/cli/arguments.h"
#include "runtime/process/keeper.h"
#include "runtime/process/lease_watchdog.h"
#include "runtime/terminal/program.h"

namespace {

// A log must not get the number of a standard stream that the caller has closed.
void fill_standard_streams() {
  for (int number = STDIN_FILENO; number <= STDERR_FILENO; ++number) {
    if (::fcntl(number, F_GETFD) < 0) {
      ::open("/dev/null", O_RDWR);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  fill_standard_streams();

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
