// These decide which runs a scheduler takes on, and keep its snapshot in line with the store.

#include <algorithm>
#include <utility>

#include "runtime/scheduler/scheduler.h"

namespace pwc::scheduler {
namespace {

// A graph forgets nothing, so a worker's is drawn anew once it has doubled and grown by this many
// runs.
constexpr std::size_t graph_growth_allowed = 50'000;

// It may have the store to itself while it takes runs on, so it takes a large registration in
// parts.
constexpr std::size_t max_adopted_at_once = 50'000;

}  // namespace

void Scheduler::adopt(std::span<const plan::Run> runs) {
  watch();

  // Another plan may have been registered in the meantime.
  PlanCatalog& catalog = graph_.catalog();
  if (std::ranges::all_of(runs, [&](const plan::Run& run) { return catalog.is_current(run); })) {
    select(runs);
  } else {
    std::vector<Record> records;
    for (const plan::Run& run : runs) {
      records.push_back(catalog.record(run));
    }
    select_again(records);
  }
  adopt_all();
}

// A worker has no use for the runs that have ended. The others count them.
void Scheduler::take_over(Scheduler& predecessor) {
  watch();
  is_adopting_ = predecessor.is_adopting_;
  dropped_runs_ = predecessor.dropped_runs_;

  if (!policy_.is_worker()) {
    const Graph& former = predecessor.graph_;
    std::vector<Record> records;
    for (std::size_t index = 0; index < former.size(); ++index) {
      if (const auto id = static_cast<NodeId>(index); former[id].is_selected) {
        records.push_back(former.record(id));
      }
    }

    graph_.catalog().use_plans_of(former.catalog());
    select_again(records);
  }
  adopt_all();

  // The predecessor may have reserved places in pools that are gone.
  if (predecessor.pools_.is_watching()) {
    pools_.watch();
  }

  // Nothing fails from here on, so the predecessor keeps its attempts if anything does.
  active_ = std::move(predecessor.active_);
  ended_ = std::move(predecessor.ended_);
  self_ = predecessor.self_;
  has_explained_wait_ = predecessor.has_explained_wait_;
  saw_trouble_ = predecessor.saw_trouble_;

  for (const auto& [row, active] : active_) {
    if (active.plan && !active.outcome) {
      slots_.occupy(active.slot);
    }
  }
  for (const auto& [row, record] : running_) {
    heed_stop(record);
  }
}

void Scheduler::watch() {
  edition_ = services_.store.edition();
  services_.store.watch();

  for (const Record& record : services_.store.running()) {
    apply(record);
  }
}

void Scheduler::select(std::span<const plan::Run> runs) {
  for (const NodeId id : graph_.select(runs)) {
    ++tally_[graph_[id].progress().state];
    if (graph_[id].progress().state == State::Waiting) {
      worklist_.push_back(id);
    }
  }
}

// The records may be out of date, and their jobs may have other plans by now.
void Scheduler::select_again(const std::vector<Record>& records) {
  std::vector<store::RunKey> keys;
  keys.reserve(records.size());
  for (const Record& record : records) {
    keys.push_back(record.key);
  }

  std::vector<plan::Run> runs;
  auto former = records.begin();

  for (const std::optional<Record>& record : services_.store.find_all(keys)) {
    const State state = record.value_or(*former++).progress.state;

    if (const auto run = record ? graph_.catalog().run_of(*record) : std::nullopt) {
      runs.push_back(*run);
    } else if (state != State::Succeeded && state != State::Skipped) {
      ++dropped_runs_;
    }
  }
  select(runs);
}

bool Scheduler::takes(const Record& record) const {
  const JobRecord* job = graph_.catalog().job_table().job(record.job);
  return policy_.takes && job != nullptr && policy_.takes(*job);
}

void Scheduler::adopt_all() {
  if (policy_.takes) {
    note_unfinished(services_.store.running());
    note_unfinished(services_.store.waiting());
    adopt_noted(unadopted_.size());
  }
  first_graph_size_ = graph_.size();
  last_change_ = now_;
}

void Scheduler::note_unfinished(const std::vector<Record>& records) {
  if (is_stale_ || !is_adopting_) {
    return;
  }

  for (const Record& record : records) {
    const std::optional<NodeId> id = graph_.find(record.key);
    if (record.progress.state > State::Running || (id && graph_[*id].is_selected) ||
        !takes(record)) {
      continue;
    }

    if (const std::optional<plan::Run> run = graph_.catalog().run_of(record)) {
      unadopted_.push_back(*run);
    }
  }
}

void Scheduler::adopt_noted(std::size_t most) {
  const auto end =
      unadopted_.begin() + static_cast<std::ptrdiff_t>(std::min(most, unadopted_.size()));

  select(std::vector(unadopted_.begin(), end));
  unadopted_.erase(unadopted_.begin(), end);
}

bool Scheduler::is_overgrown() const {
  const auto waiting = static_cast<std::size_t>(tally_[State::Waiting]);
  return policy_.is_worker() && !policy_.is_simulated &&
         graph_.size() > 2 * std::max(first_graph_size_, waiting) + graph_growth_allowed;
}

// The graph has no edges to the runs of plans that were not in use, nor to those that stand in for
// the runs of a renamed job.
bool Scheduler::is_outdated_by(const Record& record) {
  if (policy_.is_simulated) {
    return false;
  }

  PlanCatalog& catalog = graph_.catalog();
  const JobRecord* job = catalog.job_table().job(record.job);

  return job == nullptr || graph_.exemptions().is_outdated_by(record) ||
         (record.progress.state != State::Succeeded && !job->has_left() &&
          catalog.use_plan_of(*job));
}

void Scheduler::catch_up() {
  const std::vector<Record> changes = services_.store.changes();
  is_stale_ = is_stale_ || services_.store.edition() != edition_ || is_overgrown();

  for (const Record& record : changes) {
    apply(record);
    is_stale_ = is_outdated_by(record) || is_stale_;
  }

  note_unfinished(changes);
  if (!is_stale_) {
    adopt_noted(max_adopted_at_once);
  }
  count_shared_slots();
}

}  // namespace pwc::scheduler
