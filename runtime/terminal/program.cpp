#include "runtime/terminal/program.h"

#include <cstdio>
#include <exception>
#include <new>

#include <fcntl.h>
#include <unistd.h>

#include "runtime/support/prose.h"
#include "runtime/terminal/output.h"

namespace pwc::terminal {

void fill_standard_streams() {
  for (int number = STDIN_FILENO; number <= STDERR_FILENO; ++number) {
    if (::fcntl(number, F_GETFD) < 0) {
      ::open("/dev/null", O_RDWR);
    }
  }
}

int exit_status_of(const char* program, const std::function<int()>& work) {
  try {
    const int status = work();
    flush_data();
    return status;
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "%s: out of memory\n", program);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", program, support::printable(error.what()).c_str());
  }
  return could_not_run;
}

}  // namespace pwc::terminal
