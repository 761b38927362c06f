// Runs that need the same slots and pools stand in one line. Of a line with pools, only the first
// run competes with the others, and only while the pools have room. So a full pool holds back
// nobody else, and costs nothing however many wait for it.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/pools.h"
#include "runtime/scheduler/slots.h"

namespace pwc::scheduler {

struct Line {
  bool gives_way = false;
  Queue queue = Queue::Common;
  PoolSet pools = PoolSet::None;

  auto operator<=>(const Line&) const = default;
};

// Runs are ranked by whether they give way, then by priority, date, time and ticket.
using Rank = std::tuple<bool, std::int64_t, time::Day, time::Instant, std::uint64_t>;

std::int64_t priority_of(const Graph& graph, NodeId id);

// A contender is one of today's runs that is ready, and is in a contested pool.
struct Contender {
  NodeId id{};
  Line line;

  // One of its pools is full.
  bool is_kept_out = false;
};

using Contenders = std::map<Rank, Contender>;

class ReadyRuns {
 public:
  explicit ReadyRuns(const Pools& pools) : pools_(pools) {}

  void add(NodeId id, const Line& line, const Rank& rank);
  void remove(const Line& line, const Rank& rank);

  // These pools may have opened or closed.
  void reconsider(const std::vector<PoolId>& pools);

  // Given slots, it looks only at the queues that a free one serves.
  std::optional<NodeId> next(const Slots* slots = nullptr) const;

  // This gives any run that a full pool keeps out.
  std::optional<NodeId> any_kept_out() const;

  // Each line gives as many as its pools could take if it were not for backfills.
  Contenders contenders() const;

 private:
  using Runs = std::map<Rank, NodeId>;

  struct PooledLine {
    Runs runs;

    // This is the rank of its first run, while that is among the competing ones.
    std::optional<Rank> competing;
  };

  using PooledLines = std::map<Line, PooledLine>;

  void renew_first(PooledLines::value_type& entry);

  const Pools& pools_;
  std::map<Queue, Runs> competing_;
  PooledLines pooled_lines_;
  std::map<PoolId, std::vector<PooledLines::value_type*>> lines_by_pool_;
};

}  // namespace pwc::scheduler
