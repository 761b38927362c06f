// These keep a scheduler's reservations in pools as they should be. pools.h says what they are for.

#include <algorithm>
#include <set>
#include <utility>

#include "runtime/scheduler/scheduler.h"

namespace pwc::scheduler {

std::vector<Record> Scheduler::own_reservations() const {
  std::vector<Record> records;
  for (const auto& [row, record] : pools_.reservations()) {
    if (record.progress.owner == self_) {
      records.push_back(record);
    }
  }
  return records;
}

// One reservation serves all runtimes, so the ticks that come later need not stay.
std::vector<Record> Scheduler::outdated_reservations(const Slots& slots) const {
  // A `run` that does not wait would be gone before it had the place.
  if (!pools_.has_backfills_or_reservations() || !(policy_.waits || policy_.is_tick())) {
    return {};
  }

  const auto is_reserved = [&](NodeId id) {
    return pools_.reservations().contains(graph_[id].row);
  };

  std::vector<Record> outdated;
  std::set<RowId> deserving;
  for (const NodeId id : waiting_runs_.ready().deserving_reservations(slots, is_reserved)) {
    deserving.insert(graph_[id].row);
    if (!is_reserved(id)) {
      outdated.push_back(graph_.record(id));
    }
  }

  for (Record& record : own_reservations()) {
    if (!deserving.contains(record.row)) {
      outdated.push_back(std::move(record));
    }
  }
  return outdated;
}

void Scheduler::update_reservations(const Slots& slots) {
  for (const Record& record : outdated_reservations(slots)) {
    Progress progress = record.progress;

    if (pools_.reservations().contains(record.row)) {
      progress.owner = store::Owner::Nobody;
    } else {
      self_ = services_.store.self();
      progress.owner = self_;
    }
    save(record, std::move(progress));
  }
}

// The snapshot may be out of date by now.
void Scheduler::withdraw_reservations() {
  for (const Record& known : own_reservations()) {
    Record record = services_.store.find(known.key).value_or(Record{.row = known.row});

    if (record.progress.state == State::Waiting && record.progress.owner == self_) {
      Progress progress = record.progress;
      progress.owner = store::Owner::Nobody;
      save(std::move(record), std::move(progress));
    } else {
      waiting_runs_.ready().reconsider(pools_.note({.row = known.row}));
    }
  }
}

// Otherwise a `run` or a tick would sit there with nothing running, and not a word.
void Scheduler::explain_wait_for_pool() {
  if (has_explained_wait_ || policy_.is_worker() || !active_.empty()) {
    return;
  }

  if (const std::optional<NodeId> id = waiting_runs_.ready().any_kept_out(); id && !is_done()) {
    const Line& line = waiting_runs_.line(*id);
    const PoolId pool = pools_.full_pools(line.pools, line.gives_way).front();
    services_.observer.warned(graph_.id_of(*id) + " " + describe_wait(pools_.use_of(pool)));
    has_explained_wait_ = true;
  }
}

}  // namespace pwc::scheduler
