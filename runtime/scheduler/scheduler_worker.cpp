// How a worker's picture follows the store.

#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "runtime/scheduler/scheduler.h"

namespace pwc::scheduler {
namespace {

// A graph forgets nothing, so it is drawn anew once it has doubled and grown by this many runs.
constexpr std::size_t graph_growth_allowed = 50'000;

// How long another worker gets to take a run that is ready for it.
constexpr Duration handover_time(2000);

}  // namespace

void Scheduler::adopt_all() {
  edition_ = ports_.store.edition();
  watch();

  adopt_unfinished(ports_.store.running());
  adopt_unfinished(ports_.store.waiting());
  first_graph_size_ = graph_.size();
  last_change_ = now_;
}

void Scheduler::adopt_unfinished(const std::vector<Record>& records) {
  if (is_stale_) {
    return;
  }

  std::vector<plan::Run> runs;
  for (const Record& record : records) {
    const std::optional<NodeId> id = graph_.find(record.key);
    if (record.progress.state > State::Running || (id && graph_[*id].is_selected)) {
      continue;
    }

    if (const std::optional<plan::Run> run = graph_.catalog().run_of(record)) {
      runs.push_back(*run);
    }
  }
  select(runs);
}

void Scheduler::check_freshness(const std::vector<Record>& changes) {
  const auto is_of_another_plan = [&](const Record& record) {
    return record.progress.state != State::Succeeded && !graph_.catalog().is_in_use(record.job);
  };

  is_stale_ = is_stale_ || ports_.store.edition() != edition_ ||
              std::ranges::any_of(changes, is_of_another_plan) ||
              graph_.size() > 2 * first_graph_size_ + graph_growth_allowed;
}

void Scheduler::succeed(Scheduler& predecessor) {
  active_ = std::move(predecessor.active_);
  self_ = predecessor.self_;
  saw_trouble_ = predecessor.saw_trouble_;

  for (const auto& [row, active] : active_) {
    if (active.plan && !active.outcome) {
      threads_.occupy(active.worker_node);
    }
  }
}

// The graph may now be ahead of the store, or behind it if a commit's answer was lost.
void Scheduler::set_back(const std::string& reason) {
  setback_ = reason;
  is_stale_ = true;
  effects_ = {};
  unsynced_since_.reset();
}

// Whether more may start here with no help from an operator, from data or from a start time.
bool Scheduler::has_prospects() const {
  return !running_.empty() || agenda_.count(Phase::Retrying) > 0 ||
         (agenda_.count(Phase::Elsewhere) > 0 && now_ < last_change_ + handover_time);
}

// For each run, whether it or something that it waits for is running, or about to. A worker may
// never be idle, so it cannot wait for that as a tick does.
std::vector<bool> Scheduler::runs_behind_progress() const {
  std::vector<bool> is_marked(graph_.size());
  std::vector<NodeId> worklist;
  const auto mark = [&](NodeId id) {
    if (!is_marked[plan::index_of(id)]) {
      is_marked[plan::index_of(id)] = true;
      worklist.push_back(id);
    }
  };

  for (std::size_t index = 0; index < graph_.size(); ++index) {
    const auto id = static_cast<NodeId>(index);
    const Phase phase = agenda_.phase(id);
    if (graph_[id].progress().state == State::Running || phase == Phase::Ready ||
        phase == Phase::Checking || phase == Phase::Elsewhere) {
      mark(id);
    }
  }

  absl::flat_hash_set<ProductId> followed;
  while (!worklist.empty()) {
    const NodeId producer = worklist.back();
    worklist.pop_back();

    for (const ProductId product : graph_[producer].products) {
      if (graph_[product].is_met() || !followed.insert(product).second) {
        continue;
      }
      for (const NodeId consumer : graph_[product].consumers) {
        if (graph_[consumer].progress().state == State::Waiting) {
          mark(consumer);
        }
      }
    }
  }
  return is_marked;
}

}  // namespace pwc::scheduler
