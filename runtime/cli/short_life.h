// For a command that builds a large graph, prints it and is done. The handling of memory would
// otherwise be a third of its time.

#pragma once

#include "runtime/cli/commands.h"

namespace pwc::run_cli {

// Makes the heap keep what is freed, and asks the kernel to back it with huge pages.
void prepare_heap_for_short_life();

// Ends the process without destroying the objects of any caller. Throws as `flush_data` does.
[[noreturn]] void exit_without_freeing(Exit exit);

}  // namespace pwc::run_cli
