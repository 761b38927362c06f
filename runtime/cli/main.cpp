#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include <fcntl.h>
#include <unistd.h>

#include "runtime/cli/arguments.h"
#include "runtime/cli/output.h"
#include "runtime/process/warden.h"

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
  using pwc::run_cli::Exit;

  fill_standard_streams();

  // A limit on the size of files is then an error of the write, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);

  try {
    if (argc == 2 && argv[1] == pwc::process::warden_command) {
      pwc::process::serve_as_warden();
      return static_cast<int>(Exit::Fine);
    }

    const Exit exit = pwc::run_cli::dispatch(argc, argv);
    pwc::run_cli::flush_data();
    return static_cast<int>(exit);
  } catch (const std::bad_alloc&) {
    std::fputs("pwc-run: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pwc-run: %s\n", error.what());
  }
  return static_cast<int>(Exit::CouldNotRun);
}
