#include "runtime/cli/short_life.h"

#include <cstdlib>

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/terminal/output.h"

namespace pwc::run_cli {

// Each step is only a hint, and may fail. Memory that is never touched costs nothing.
void prepare_heap_for_short_life() {
  constexpr int usual_growth = 128 << 10;
  constexpr int first_growth = 128 << 20;
  constexpr int largest_block_in_heap = 32 << 20;

  ::mallopt(M_MMAP_THRESHOLD, largest_block_in_heap);
  ::mallopt(M_TRIM_THRESHOLD, -1);

  // To ask for more than the heap has room for makes it grow.
  char* const start = static_cast<char*>(::sbrk(0));
  ::mallopt(M_TOP_PAD, first_growth);
  void* volatile block = std::malloc(largest_block_in_heap / 2);
  std::free(block);
  ::mallopt(M_TOP_PAD, usual_growth);

  ::madvise(start, static_cast<char*>(::sbrk(0)) - start, MADV_HUGEPAGE);
}

void exit_without_freeing(Exit exit) {
  terminal::flush_data();
  std::exit(static_cast<int>(exit));
}

}  // namespace pwc::run_cli
