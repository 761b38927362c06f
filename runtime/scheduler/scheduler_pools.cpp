// These keep a scheduler's reservations in pools as they should be. pools.h says what they are for.

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "runtime/scheduler/scheduler.h"

namespace pwc::scheduler {
namespace {

// The result has the runs that would have their places if it were not for backfills. To get a
// reservation a run needs one of the slots too, but not to keep it.
std::vector<NodeId> deserving_runs(const Contenders& contenders, const Graph& graph,
                                   const Pools& pools, const Slots& slots) {
  std::vector<NodeId> deserving;
  Slots spare_slots = slots.without_backfills();

  std::map<PoolId, std::int64_t> taken;
  const auto has_room = [&](PoolId pool) {
    return taken[pool] < pools.room_without_backfills(pool);
  };

  for (const auto& [rank, contender] : contenders) {
    const std::span<const PoolId> members = pools.members(contender.line.pools);
    const std::optional<std::size_t> node = spare_slots.free_node(contender.line.queue);
    const bool is_reserved = pools.reservations().contains(graph[contender.id].row);

    if (!std::ranges::all_of(members, has_room) ||
        !(is_reserved || (contender.is_kept_out && node))) {
      continue;
    }

    deserving.push_back(contender.id);
    for (const PoolId pool : members) {
      ++taken[pool];
    }
    if (node) {
      spare_slots.occupy({*node});
    }
  }
  return deserving;
}

}  // namespace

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
  if ((pools_.contested().empty() && pools_.reservations().empty()) ||
      !(policy_.waits || policy_.is_tick())) {
    return {};
  }

  std::vector<Record> outdated;
  std::set<RowId> deserving;
  for (const NodeId id : deserving_runs(waiting_runs_.contenders(), graph_, pools_, slots)) {
    deserving.insert(graph_[id].row);
    if (!pools_.reservations().contains(graph_[id].row)) {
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
      waiting_runs_.reconsider(pools_.note({.row = known.row}));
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
    services_.observer.noted(graph_.id_of(*id) + " " + describe_wait(pools_.use_of(pool)));
    has_explained_wait_ = true;
  }
}

}  // namespace pwc::scheduler
