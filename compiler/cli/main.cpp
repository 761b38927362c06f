#include "compiler/cli/arguments.h"
#include "runtime/terminal/program.h"

// jemalloc reads its options here. Without these, it gives freed memory back whenever a thread ends
// or a large block is freed, and the language server's next compilation faults all of it in again.
extern "C" {
const char* malloc_conf = "background_thread:true,oversize_threshold:0";
}

int main(int argc, char** argv) {
  return pwc::terminal::exit_status_of("pwc", [&] { return pwc::cli::dispatch(argc, argv); });
}
