#include "runtime/scheduler/scheduler.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <tuple>

namespace pwc::scheduler {
namespace {

// Another process's write is noticed within this time.
constexpr Duration watch_interval(200);

// A worker tries again this soon to claim a run, when another process had the turn.
constexpr Duration turn_interval(5);

// Another worker gets this long to take a run that is ready for it.
constexpr Duration handover_time(2000);

// A result that nothing has needed yet may stay off the disk for this long.
constexpr Duration sync_interval(1000);

}  // namespace

std::int64_t Tally::total() const {
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

Scheduler::Scheduler(Graph& graph, Policy policy, Services services)
    : graph_(graph),
      policy_(std::move(policy)),
      services_(services),
      slots_(policy_.is_worker() ? Slots(policy_.nodes, policy_.host, policy_.routing)
                                 : Slots(policy_.slots)),
      pools_(graph.catalog().job_table(), &services.store),
      waiting_runs_(graph, pools_),
      timeouts_(graph, waiting_runs_, policy_.timing),
      input_watcher_(services.probe),
      now_(services.clock.now()),
      next_poll_(now_ + policy_.poll),
      unsynced_since_(now_) {}

void Scheduler::saw(ProbeId probe_id, const std::string& path, ProbeResult probe_result) {
  for (const NodeId id :
       input_watcher_.saw(probe_id, path, std::move(probe_result), services_.clock.now())) {
    worklist_.push_back(id);
  }
}

void Scheduler::interrupt() {
  drain();
  services_.runner.stop_all();
}

void Scheduler::step() {
  now_ = services_.clock.now();
  transient_error_.reset();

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
    handle(error);
  }
}

void Scheduler::handle(const std::runtime_error& error) {
  const bool may_pass = dynamic_cast<const store::StoreError*>(&error) != nullptr &&
                        dynamic_cast<const store::StoreLost*>(&error) == nullptr;

  if (may_pass && policy_.is_worker()) {
    note_transient_error(error.what());
  } else {
    give_up(error.what());
  }
}

void Scheduler::decide() {
  ring_alarms();
  if (std::exchange(has_missed_turn_, false) || !has_work()) {
    const store::Transaction reading(services_.store, store::Store::Access::Read);
    catch_up();
  }
  if (now_ >= next_poll_) {
    look_again(/*is_last_look=*/false);
  }

  if (has_work() && !is_stale_) {
    take_turn();
  }
  if (is_stale_) {
    return;
  }
  judges_timeouts_ = judges_timeouts_ && has_missed_turn_;
  if (!policy_.is_simulated) {
    reclaim_abandoned();
    waiting_runs_.reconsider(pools_.drop_dead_reservations());
    explain_wait_for_pool();
  }

  // A job may have written data that it does not name as a product.
  if (is_idle() && may_have_new_data_) {
    look_again(/*is_last_look=*/true);
  }
  input_watcher_.ask();
}

// Idle workers all see a run become ready. Those that lose the race for it do not queue for the
// lock.
void Scheduler::take_turn() {
  std::optional<store::Transaction> transaction;
  if (!policy_.is_worker() || has_outcomes()) {
    transaction.emplace(services_.store);
  } else if (services_.store.try_begin()) {
    transaction.emplace(services_.store, store::Transaction::Begun());
  } else {
    has_missed_turn_ = true;
    return;
  }

  catch_up();
  now_ = services_.clock.now();
  record_outcomes();
  if (!is_stale_) {
    settle();
    claim_runs();
  }

  transaction->commit();
  carry_out();
}

// After a fault the graph may be ahead of the store, so nothing here relies on it.
void Scheduler::wind_down() {
  const bool gives_up_places = (is_draining_ || fault_) && !own_reservations().empty();

  if (has_outcomes() || gives_up_places) {
    store::Transaction transaction(services_.store);
    record_outcomes();
    if (gives_up_places) {
      withdraw_reservations();
    }
    transaction.commit();
    carry_out();
  } else if (!active_.empty() && (is_draining_ || fault_)) {
    // A worker may wait for hours for its jobs to end.
    const store::Transaction reading(services_.store, store::Store::Access::Read);
    for (const Record& record : services_.store.running()) {
      heed_stop(record);
    }
  }
}

void Scheduler::give_up(const std::string& reason) {
  const bool was_winding_down = is_draining_ || fault_;
  const bool has_all_outcomes = ended_.size() == active_.size();

  if (!fault_ && !has_all_outcomes) {
    services_.observer.warned(reason + "; starting nothing more, and waiting for the running jobs");
  }
  fault_ = fault_.value_or(reason);
  effects_ = {};
  unsynced_since_.reset();

  // That was the last try. The store still shows these as running, so the next start repeats them.
  if (was_winding_down && has_all_outcomes) {
    active_.clear();
    ended_.clear();
  }
}

// The graph may now be ahead of the store, or behind it if a commit's answer was lost.
void Scheduler::note_transient_error(const std::string& reason) {
  transient_error_ = reason;
  is_stale_ = true;
  effects_ = {};
  unsynced_since_.reset();
}

// This brings the snapshot in line with a record as it now is in the store.
void Scheduler::apply(const Record& record) {
  const State state = record.progress.state;
  unsynced_since_ = unsynced_since_.value_or(now_);
  last_change_ = now_;

  if (running_.erase(record.row) > 0) {
    input_watcher_.begin_round();
    may_have_new_data_ = true;
    has_job_ended_ = true;
  }
  if (state == State::Running) {
    running_.emplace(record.row, record);
    heed_stop(record);
  }
  waiting_runs_.reconsider(pools_.note(record));

  const std::optional<NodeId> id = graph_.find(record.key);
  if (!id) {
    return;
  }

  // Another process may have started it and set it back, all since the last look.
  const auto terms_of = [](const Progress& progress) {
    return std::tuple(progress.state, progress.attempt, progress.retry_at, progress.priority,
                      progress.gives_way, progress.entered);
  };

  const State previous = graph_[*id].progress().state;
  const bool has_new_terms = terms_of(graph_[*id].progress()) != terms_of(record.progress);
  const bool has_passed_throttle = graph_[*id].progress().created != record.progress.created;
  graph_.update(*id, record.row, record.progress, worklist_);

  if (graph_[*id].is_selected && has_new_terms) {
    --tally_[previous];
    ++tally_[state];
    waiting_runs_.move(*id, Phase::None);
    timeouts_.set(*id, std::nullopt);
    checks_.erase(*id);
    worklist_.push_back(*id);
  } else if (has_passed_throttle && policy_.timing != Timing::Ignored) {
    worklist_.push_back(*id);
  }
}

void Scheduler::save(NodeId id, Progress progress) {
  save(graph_.record(id), std::move(progress));
}

void Scheduler::save(Record record, Progress progress) {
  if (!services_.store.update(record.row, record.progress, progress)) {
    throw store::StoreError("the store no longer holds " + record.id + " as it was recorded");
  }

  const State previous = record.progress.state;
  const bool is_news = progress.state != previous || progress.note != record.progress.note;
  saw_trouble_ = saw_trouble_ || store::is_failure(progress.state);

  record.progress = std::move(progress);
  apply(record);
  is_stale_ = is_outdated_by(record) || is_stale_;
  if (is_news) {
    effects_.changes.emplace_back(std::move(record), previous);
  }
}

// Runs start in the order in which they became ready, so one sync serves a whole wave of them.
void Scheduler::carry_out() {
  const Effects effects = std::exchange(effects_, {});
  for (const RowId row : effects.recorded) {
    active_.erase(row);
    ended_.erase(row);
  }

  const auto has_unsynced_inputs = [&](const auto& start) {
    return waiting_runs_.ticket(start.first) >= synced_tickets_;
  };
  if (!effects.notifications.empty() || std::ranges::any_of(effects.starts, has_unsynced_inputs)) {
    sync();
  }

  for (const auto& [id, slot] : effects.starts) {
    const plan::Run& run = graph_[id].run;
    Attempt attempt{graph_.record(id), graph_.catalog().shared_plan(run),
                    graph_.catalog().local(run)};
    if (auto facts = facts_.extract(id)) {
      attempt.facts = std::move(facts.mapped());
    }

    active_[attempt.record.row] = {attempt.record, attempt.plan, attempt.run, slot};
    services_.runner.start(std::move(attempt));
  }

  for (const auto& [record, previous] : effects.changes) {
    services_.observer.changed(record, previous);
  }
  for (const auto& [notification, record] : effects.notifications) {
    services_.runner.notify(notification, record);
  }
}

void Scheduler::sync() {
  services_.store.sync();
  synced_tickets_ = waiting_runs_.next_ticket();
  unsynced_since_.reset();
}

bool Scheduler::has_work() const {
  return !worklist_.empty() || has_outcomes() || waiting_runs_.ready().next(&slots_) ||
         !outdated_reservations(slots_).empty() || !overdue_runs().empty();
}

// When idle, nothing happens here unless the clock, the data or another process brings it about.
bool Scheduler::is_idle() const {
  return active_.empty() && worklist_.empty() && unadopted_.empty() &&
         waiting_runs_.count(Phase::Checking) == 0 && !waiting_runs_.ready().next();
}

bool Scheduler::has_reason_to_stay() const {
  // Another runtime is about to take the place that it has reserved.
  if (waiting_runs_.count(Phase::Ready) > 0 && !pools_.reservations().empty()) {
    return true;
  }

  // More may start there with no help from an operator, from data or from a start time.
  if (policy_.is_worker()) {
    return !running_.empty() || waiting_runs_.count(Phase::Retrying) > 0 ||
           (waiting_runs_.count(Phase::Elsewhere) > 0 && now_ < last_change_ + handover_time);
  }
  if (waiting_runs_.count(Phase::MissingData) + waiting_runs_.count(Phase::Early) +
          waiting_runs_.count(Phase::Retrying) >
      0) {
    return true;
  }
  if (running_.empty()) {
    return false;
  }
  if (tally_[State::Running] > 0 || waiting_runs_.count(Phase::Ready) > 0) {
    return true;
  }

  // The process that is at work may get to a producer that is not selected here.
  for (std::size_t index = 0; index < graph_.size() && tally_[State::Waiting] > 0; ++index) {
    const Node& node = graph_[static_cast<NodeId>(index)];
    if (!node.is_selected && node.is_registered() && node.progress().state <= State::Running) {
      return true;
    }
  }
  return false;
}

bool Scheduler::is_done() const {
  if (is_winding_down()) {
    return active_.empty() && (is_draining_ || fault_);
  }

  // Even a tick stays for a place that it has reserved, since a reservation ends with its owner.
  return (is_idle() || is_crowded_out()) && !has_work() && own_reservations().empty() &&
         !(policy_.waits && has_reason_to_stay());
}

// Such a tick does not wait, or cron would pile them up. Those that are at work take its runs on.
bool Scheduler::is_crowded_out() const {
  return policy_.is_tick() && active_.empty() && waiting_runs_.ready().next() &&
         !waiting_runs_.ready().next(&slots_);
}

Time Scheduler::next_step() const {
  if (is_winding_down()) {
    return now_ + (fault_ ? sync_interval : watch_interval);
  }
  if (has_work()) {
    return has_missed_turn_ && !has_outcomes() ? now_ + turn_interval : now_;
  }

  if (!unadopted_.empty()) {
    return now_;
  }

  return std::min({now_ + watch_interval, next_poll_, next_alarm().value_or(Time::max())});
}

std::optional<Time> Scheduler::next_alarm() const {
  return alarms_.empty() ? std::nullopt : std::optional(alarms_.begin()->first);
}

}  // namespace pwc::scheduler
