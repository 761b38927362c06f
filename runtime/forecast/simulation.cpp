#include "runtime/forecast/simulation.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>

namespace pwc::forecast {

Simulation::Simulation(store::Store& store, scheduler::PlanCatalog& catalog,
                       scheduler::Policy policy, Time start)
    : now_(start),
      store_(store),
      history_(&store_),
      graph_(catalog, history_, policy.is_isolated),
      scheduler_(graph_, simulated(std::move(policy)), {*this, store_, *this, *this, *this}) {}

scheduler::Policy Simulation::simulated(scheduler::Policy policy) {
  policy.is_simulated = true;
  policy.applies_hooks = false;
  policy.not_before = [this](NodeId id) { return timetable_->not_before(id); };
  return policy;
}

void Simulation::add(const plan::Run& run, store::Record record) {
  if (record.progress.state != State::Succeeded) {
    graph_.catalog().use_plan_of(graph_.catalog().job_record(run));
  }
  if (record.row == store::RowId::None) {
    record.progress.entered = now_;
  }
  added_.push_back(run);

  // The graph may have the run as a producer that is not registered.
  const std::optional<NodeId> id = graph_.find(record.key);
  if (!id) {
    store_.add_run(std::move(record));
    return;
  }

  std::vector<NodeId> affected;
  graph_.update(*id, store_.add_run(record), record.progress, affected);
}

void Simulation::take_on() {
  scheduler_.adopt(std::exchange(added_, {}));
}

void Simulation::inherit(NodeId id, std::size_t worker_node, Time end,
                         scheduler::Outcome::Kind outcome) {
  scheduler_.inherit(id, worker_node);
  attempts_.emplace(end, std::pair(graph_[id].row, outcome));
}

// Some waits end with no event, as that of input logic's `wait` does. So between events the clock
// moves in ever longer strides.
void Simulation::play(const Timetable& timetable) {
  constexpr Duration first_stride = std::chrono::minutes(1);
  constexpr Duration last_stride = std::chrono::years(1);

  timetable_ = &timetable;
  Duration stride = first_stride;

  for (scheduler_.step(); !scheduler_.fault(); scheduler_.step()) {
    if (deliver_answers() || scheduler_.next_step() <= now_) {
      continue;
    }

    const std::optional<Time> event = next_event();
    if (!event && (scheduler_.is_done() || stride > last_stride)) {
      return;
    }

    if (event && *event <= now_ + stride) {
      now_ = *event;
      stride = first_stride;
      deliver_answers();
    } else {
      now_ += std::exchange(stride, 2 * stride);
    }
  }
  throw std::runtime_error(scheduler_.fault().value_or(""));
}

std::optional<Time> Simulation::next_event() const {
  const Time next = std::min(attempts_.empty() ? Time::max() : attempts_.begin()->first,
                             scheduler_.next_alarm().value_or(Time::max()));
  return next < Time::max() ? std::optional(next) : std::nullopt;
}

bool Simulation::deliver_answers() {
  bool has_any = !questions_.empty();
  for (const std::string& path : std::exchange(questions_, {})) {
    scheduler_.saw({}, path, {scheduler::ProbeResult::Kind::Present});
  }

  while (!attempts_.empty() && attempts_.begin()->first <= now_) {
    const auto [row, outcome] = attempts_.extract(attempts_.begin()).mapped();
    scheduler_.finished(row, {outcome});
    has_any = true;
  }
  return has_any;
}

void Simulation::start(scheduler::Attempt attempt) {
  const NodeId id = graph_.find(attempt.record.key).value();
  attempts_.emplace(now_ + timetable_->duration_of(id),
                    std::pair(attempt.record.row, scheduler::Outcome::Kind::Succeeded));
}

void Simulation::look(scheduler::ProbeId /*probe_id*/, std::vector<std::string> paths) {
  questions_.insert(questions_.end(), paths.begin(), paths.end());
}

void Simulation::changed(const store::Record& record, State /*previous*/) {
  if (record.progress.state == State::Succeeded) {
    successes_.push_back(graph_.find(record.key).value());
  }
}

}  // namespace pwc::forecast
