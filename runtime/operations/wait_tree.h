// This is `why` for a front that asks again and again, and from many threads. Its answer is
// bounded, and it starts no program.

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "runtime/operations/why.h"

namespace pwc::operations {

// A root is a run at which a wait ends, or one on the way that needs an operator itself.
struct WaitRoot {
  Producer run;

  // These are the first of the run's own reasons. A need on another run is none of them.
  std::vector<WhyLine> reasons;

  std::optional<FailedCommand> failure;
};

struct WaitTree {
  // These are the first of the lines below the RootRun.
  std::vector<WhyLine> lines;
  std::size_t line_count = 0;

  // The roots are those of all lines. The first few that most need somebody are given.
  std::vector<WaitRoot> roots;
  std::size_t root_count = 0;
};

WaitTree wait_tree(const Context& context, const RunName& name, std::size_t max_lines);

}  // namespace pwc::operations
