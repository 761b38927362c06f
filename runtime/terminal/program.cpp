#include "runtime/terminal/program.h"

#include <cstdio>
#include <exception>
#include <new>

#include "runtime/support/prose.h"
#include "runtime/terminal/output.h"

namespace pwc::terminal {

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
