#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "runtime/operations/context.h"
#include "runtime/operations/reasons.h"

namespace pwc::operations {

struct UpstreamRoot {
  std::string id;
  store::State state = store::State::Waiting;

  // If it is not, what it needs is not known.
  bool is_in_plan = true;
};

// The root needs this product, or else the producer of the nearest dependency above it that has
// less depth does. A product with several producers comes once for each.
struct Dependency {
  struct Run {
    std::string id;

    // A run that is not registered has none.
    std::optional<store::State> state;
  };

  struct NoRun {
    bool is_made_outside = false;
  };

  // These runs are too many to list a second time.
  struct ListedRuns {
    std::size_t count = 0;
  };

  using Source = std::variant<Run, ExemptRun, NoRun, ListedRuns>;

  std::string product;
  Source source;
  std::size_t depth = 1;
};

// This gives each of the runs, and after it all that it depends on, depth first. The walk
// below a run ends early once the caller `has_enough`.
void upstream(
    const Context& context, std::span<const RunName> names, const Visit<UpstreamRoot>& visit_root,
    const Visit<Dependency>& visit, const std::function<bool()>& has_enough = [] { return false; });

}  // namespace pwc::operations
