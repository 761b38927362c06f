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

// Some waits end with no event, as those with a timeout do. So between events the clock moves in
// ever longer strides, and the last of them ends shortly before the next event.
void Simulation::play(const Timetable& timetable) {
  constexpr Duration first_stride = std::chrono::minutes(1);
  constexpr Duration last_stride = std::chrono::years(1);

  timetable_ = &timetable;
  Duration stride = first_stride;

  while (true) {
    step();
    if (deliver_answers() || scheduler_.next_step() <= now_) {
      continue;
    }

    const Time event = next_event();
    if (event == Time::max() && (scheduler_.is_done() || stride > last_stride)) {
      return;
    }

    if (event <= now_ + first_stride) {
      now_ = event;
      stride = first_stride;
      deliver_answers();
    } else {
      now_ = std::min(now_ + std::exchange(stride, 2 * stride), event - first_stride);
    }
  }
}

// A scheduler that has met an error starts nothing more, which would pass for runs that are stuck.
void Simulation::step() {
  scheduler_.step();

  if (const std::optional<std::string>& error = scheduler_.transient_error()) {
    throw store::StoreError(*error);
  }
  if (const std::optional<std::string>& fault = scheduler_.fault()) {
    throw std::runtime_error(*fault);
  }
}

Time Simulation::next_event() const {
  return std::min(attempts_.empty() ? Time::max() : attempts_.begin()->first,
                  scheduler_.next_alarm().value_or(Time::max()));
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
