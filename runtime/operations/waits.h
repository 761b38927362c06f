// These sum up a graph: what its runs need not wait for, and what they are left waiting for. Each
// lists only the first few cases, since a backfill may have a hundred thousand.

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "runtime/operations/reasons.h"

namespace pwc::operations {

// This product counts as met, though no success of a producer is on record.
struct AssumedProduct {
  std::string product;

  // There is none if the product is declared external.
  std::optional<ExemptRun> producer;

  // This is false while other producers hold the product back.
  bool is_whole = true;
};

struct Assumptions {
  std::vector<AssumedProduct> listed;
  std::size_t unlisted = 0;
};

Assumptions list_assumptions(const scheduler::Graph& graph,
                             std::span<const scheduler::Assumption> assumptions);

struct Wait {
  using Reason = std::variant<UnmetNeed, TimeWait, RecordedNote, PausedJob, scheduler::PoolUse>;

  std::string run;
  Reason reason;
};

struct Waits {
  // These are the selected runs that wait for something other than a selected run that waits. Only
  // the first run is given for a paused job or a full pool.
  std::vector<Wait> roots;

  // This is the id of the first selected run that waits at all.
  std::optional<std::string> first_run;
};

Waits list_waits(const scheduler::Graph& graph, scheduler::Timing timing, store::Time now);

}  // namespace pwc::operations
