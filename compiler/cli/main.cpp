#include <cstdio>
#include <exception>
#include <new>

#include "compiler/cli/arguments.h"
#include "compiler/cli/output.h"

int main(int argc, char** argv) {
  using pwc::cli::Exit;

  try {
    const Exit exit = pwc::cli::dispatch(argc, argv);
    pwc::cli::flush_data();
    return static_cast<int>(exit);
  } catch (const std::bad_alloc&) {
    std::fputs("pwc: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pwc: %s\n", error.what());
  }
  return static_cast<int>(Exit::CouldNotRun);
}
