#include "runtime/scheduler/scheduler.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace pwc::scheduler {
namespace {

// How soon another process's write is noticed.
constexpr Duration watch_interval(200);

// How long a result that nothing has needed yet may stay off the disk.
constexpr Duration sync_interval(1000);

}  // namespace

std::int64_t Tally::total() const {
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

Scheduler::Scheduler(Graph& graph, Policy policy, Ports ports)
    : graph_(graph),
      policy_(policy),
      ports_(ports),
      agenda_(graph),
      now_(ports.clock.now()),
      next_poll_(now_ + policy.poll),
      unsynced_since_(now_) {
  const store::Transaction reading(ports_.store, store::Store::Access::Read);

  ports_.store.watch();
  for (const Record& record : ports_.store.running()) {
    apply(record);
  }
}

void Scheduler::adopt(std::span<const plan::Run> runs) {
  const store::Transaction reading(ports_.store, store::Store::Access::Read);
  catch_up();

  for (const NodeId id : graph_.select(runs)) {
    ++tally_[graph_[id].progress.state];
    if (graph_[id].progress.state == State::Waiting) {
      worklist_.push_back(id);
    }
  }
}

void Scheduler::saw(const std::string& path, Sighting sighting) {
  for (const NodeId id : lookout_.saw(path, std::move(sighting))) {
    worklist_.push_back(id);
  }
}

void Scheduler::interrupt() {
  is_interrupted_ = true;
  ports_.runner.stop_all();
}

void Scheduler::step() {
  now_ = ports_.clock.now();

  try {
    if (is_winding_down()) {
      wind_down();
    } else {
      decide();
    }

    if (unsynced_since_ && (now_ - *unsynced_since_ >= sync_interval || is_done())) {
      sync();
    }
  } catch (const std::runtime_error& error) {
    give_up(error.what());
  }
}

void Scheduler::decide() {
  ring_alarms();
  if (!has_work()) {
    catch_up();
  }
  if (now_ >= next_poll_) {
    look_again(/*is_last_look=*/false);
  }

  if (has_work()) {
    store::Transaction transaction(ports_.store);
    catch_up();
    now_ = ports_.clock.now();
    record_outcomes();
    settle();
    claim_runs();
    transaction.commit();
    carry_out();
  }
  reclaim_abandoned();

  // A job may have written data that it does not name as a product.
  if (is_idle() && may_have_new_data_) {
    look_again(/*is_last_look=*/true);
  }

  if (std::vector<std::string> paths = lookout_.take_questions(); !paths.empty()) {
    ports_.probe.look(std::move(paths));
  }
}

// After a fault the graph may be ahead of the store, so nothing here relies on it.
void Scheduler::wind_down() {
  if (has_outcomes()) {
    store::Transaction transaction(ports_.store);
    record_outcomes();
    transaction.commit();
    carry_out();
  }
}

void Scheduler::give_up(const std::string& reason) {
  const bool was_winding_down = is_winding_down();
  const auto has_ended = [](const auto& entry) { return entry.second.outcome.has_value(); };
  const bool has_all_outcomes = std::ranges::all_of(active_, has_ended);

  if (!fault_ && !has_all_outcomes) {
    ports_.observer.remark(reason + "; starting nothing more, and waiting for the running jobs");
  }
  fault_ = fault_.value_or(reason);
  effects_ = {};
  unsynced_since_.reset();

  // That was the last try. The store still shows these as running, so the next start repeats them.
  if (was_winding_down && has_all_outcomes) {
    active_.clear();
  }
}

void Scheduler::catch_up() {
  for (const Record& record : ports_.store.changes()) {
    apply(record);
  }
}

// Brings the picture in line with a record as it now is in the store.
void Scheduler::apply(const Record& record) {
  const State state = record.progress.state;
  unsynced_since_ = unsynced_since_.value_or(now_);

  const auto count_running = [&](const Record& counted, int change) {
    if (counted.key.name == counted.job) {
      agenda_.count_running(counted.job, change);
    }
  };

  if (const auto known = running_.find(record.row); known != running_.end()) {
    count_running(known->second, -1);
    running_.erase(known);
    lookout_.begin_round();
    may_have_new_data_ = true;
  }
  if (state == State::Running) {
    count_running(record, 1);
    running_.emplace(record.row, record);
  }

  const std::optional<NodeId> id = graph_.find(record.key);
  if (!id) {
    return;
  }

  const State previous = graph_[*id].progress.state;
  graph_.update(*id, record.row, record.progress, worklist_);

  if (graph_[*id].is_selected && state != previous) {
    --tally_[previous];
    ++tally_[state];
    agenda_.move(*id, Phase::None);
    check_rounds_.erase(*id);
    worklist_.push_back(*id);
  }
}

void Scheduler::save(NodeId id, Progress progress) {
  save(graph_.record(id), std::move(progress));
}

void Scheduler::save(Record record, Progress progress) {
  if (!ports_.store.update(record.row, record.progress, progress)) {
    throw store::StoreError("the store no longer holds " + record.id + " as it was recorded");
  }

  const State previous = record.progress.state;
  const bool is_news = progress.state != previous || progress.note != record.progress.note;
  saw_trouble_ = saw_trouble_ || store::is_failure(progress.state);

  record.progress = std::move(progress);
  apply(record);
  if (is_news) {
    effects_.changes.emplace_back(std::move(record), previous);
  }
}

// Runs start in the order in which they became ready, so one sync serves a whole wave of them.
void Scheduler::carry_out() {
  const Effects effects = std::exchange(effects_, {});
  for (const RowId row : effects.recorded) {
    active_.erase(row);
  }

  const auto has_unsynced_inputs = [&](NodeId id) { return agenda_.ticket(id) >= synced_tickets_; };
  if (!effects.notifications.empty() || std::ranges::any_of(effects.starts, has_unsynced_inputs)) {
    sync();
  }

  for (const NodeId id : effects.starts) {
    Attempt attempt{graph_.record(id), graph_[id].run};
    if (auto facts = facts_.extract(id)) {
      attempt.facts = std::move(facts.mapped());
    }

    active_[attempt.record.row] = {attempt.record, id};
    ports_.runner.start(std::move(attempt));
  }

  for (const auto& [record, previous] : effects.changes) {
    ports_.observer.changed(record, previous);
  }
  for (const auto& [notification, record] : effects.notifications) {
    ports_.runner.notify(notification, record);
  }
}

void Scheduler::sync() {
  ports_.store.sync();
  synced_tickets_ = agenda_.next_ticket();
  unsynced_since_.reset();
}

bool Scheduler::has_work() const {
  const bool can_start = active_.size() < policy_.slots && agenda_.next_to_start();
  return can_start || !worklist_.empty() || has_outcomes() || !overdue_actions().empty();
}

// Whether nothing will happen here unless the clock, the data or another process brings it about.
bool Scheduler::is_idle() const {
  return active_.empty() && worklist_.empty() && agenda_.count(Phase::Checking) == 0 &&
         !agenda_.next_to_start();
}

bool Scheduler::has_reason_to_stay() const {
  if (agenda_.count(Phase::Starved) + agenda_.count(Phase::Early) > 0) {
    return true;
  }
  if (running_.empty()) {
    return false;
  }
  if (tally_[State::Running] > 0 || agenda_.count(Phase::Ready) > 0) {
    return true;
  }

  // The process that is at work may get to a producer that is not selected here.
  for (std::size_t index = 0; index < graph_.size() && tally_[State::Waiting] > 0; ++index) {
    const Node& node = graph_[static_cast<NodeId>(index)];
    if (!node.is_selected && node.is_registered() && node.progress.state <= State::Running) {
      return true;
    }
  }
  return false;
}

bool Scheduler::is_done() const {
  if (is_winding_down()) {
    return active_.empty();
  }
  return is_idle() && !has_work() && !(policy_.waits && has_reason_to_stay());
}

Time Scheduler::next_step() const {
  if (is_winding_down()) {
    return now_ + (fault_ ? sync_interval : watch_interval);
  }
  if (has_work()) {
    return now_;
  }

  const Time next = std::min(now_ + watch_interval, next_poll_);
  return alarms_.empty() ? next : std::min(next, alarms_.begin()->first);
}

}  // namespace pwc::scheduler
