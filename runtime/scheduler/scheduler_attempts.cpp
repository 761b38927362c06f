// These claim attempts, and record what has happened when they end.

#include <algorithm>

#include <fmt/core.h>

#include "runtime/scheduler/hooks.h"
#include "runtime/scheduler/measurements.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::scheduler {
namespace {

// A record is found only if the store has been restored to a time before this attempt. The
// attempt's result must not be lost, or the run would be repeated.
std::optional<Record> before_attempt(store::Store& store, const Record& attempt) {
  std::optional<Record> current = store.find(attempt.key);
  const bool is_earlier = current && current->row == attempt.row &&
                          current->progress.attempt < attempt.progress.attempt;
  return is_earlier ? std::move(current) : std::nullopt;
}

// Unless it has succeeded first, an attempt that was to be stopped has failed, however it ended.
Outcome in_light_of_stop(Outcome outcome, const Progress& progress) {
  if (progress.is_stopping && outcome.kind != Outcome::Kind::Succeeded) {
    outcome.kind = Outcome::Kind::Failed;
    outcome.note = progress.note + (outcome.note.empty() ? "" : "; " + outcome.note);
  }
  return outcome;
}

}  // namespace

void Scheduler::count_shared_slots() {
  if (!policy_.is_tick()) {
    return;
  }

  slots_.lend(std::ranges::count_if(running_, [&](const auto& entry) {
    const auto& [row, record] = entry;
    const auto own = active_.find(row);

    return record.progress.is_from_tick && record.progress.host == policy_.host && takes(record) &&
           (own == active_.end() || !own->second.plan);
  }));
}

void Scheduler::claim_runs() {
  count_shared_slots();

  const auto claim_while = [&](bool takes_backfills) {
    for (std::optional<NodeId> id; (id = waiting_runs_.ready().next(&slots_)) &&
                                   (takes_backfills || !waiting_runs_.line(*id).gives_way);) {
      claim(*id);
    }
  };

  // A run that a pool keeps out gets its reservation though a later run takes the free slot.
  if (pools_.is_watching()) {
    const Slots before = slots_;
    claim_while(/*takes_backfills=*/false);
    update_reservations(before);
  }
  claim_while(/*takes_backfills=*/true);
}

void Scheduler::claim(NodeId id) {
  const Line line = waiting_runs_.line(id);
  const Slot slot{slots_.free_node(line.queue).value_or(0), line.gives_way};
  const Progress& waiting = graph_[id].progress();
  self_ = services_.store.self();

  const bool begins_workflow =
      waiting.first_attempt == 0 && graph_.catalog().action(graph_[id].run) != nullptr;
  save(id, {.state = State::Running,
            .is_requested = waiting.is_requested,
            .attempt = waiting.attempt + 1,
            .failures = waiting.failures,
            .owner = self_,
            .created = waiting.created,
            .started = now_,
            .first_attempt = begins_workflow ? waiting.attempt + 1 : waiting.first_attempt,
            .host = policy_.host,
            .folder = policy_.folder,
            .priority = waiting.priority,
            .is_from_tick = policy_.is_tick(),
            .entered = waiting.entered,
            .gives_way = line.gives_way,
            .arrived = waiting.arrived});
  slots_.occupy(slot);
  effects_.starts.emplace_back(id, slot);
}

void Scheduler::inherit(NodeId id, std::size_t worker_node) {
  const plan::Run& run = graph_[id].run;
  const Slot slot{worker_node, graph_[id].progress().gives_way};

  active_[graph_[id].row] = {graph_.record(id), graph_.catalog().shared_plan(run),
                             graph_.catalog().local(run), slot};
  slots_.occupy(slot);
}

void Scheduler::heed_stop(const Record& record) {
  const auto active = record.progress.is_stopping ? active_.find(record.row) : active_.end();

  if (active != active_.end() && !active->second.outcome &&
      active->second.record.progress.attempt == record.progress.attempt) {
    services_.runner.stop(record.row);
  }
}

// A run of its own that it does not have was claimed in a commit whose answer was lost.
void Scheduler::reclaim_abandoned() {
  for (const auto& [row, record] : running_) {
    const store::Owner owner = record.progress.owner;
    if (active_.contains(row) || (owner != self_ && services_.store.is_alive(owner))) {
      continue;
    }

    // Its owner may have recorded a result, and left, since this record was read.
    if (store::still_running(services_.store, record)) {
      active_[row] = {record};
      services_.runner.reclaim(record);
    }
  }
}

void Scheduler::finished(RowId row, Outcome outcome) {
  if (outcome.kind == Outcome::Kind::NotStarted && !fault_) {
    fault_ = outcome.note;
  }

  Active& active = active_.at(row);
  active.outcome = std::move(outcome);
  active.finished = services_.clock.now();
  ended_.insert(row);
  if (active.plan) {
    slots_.release(active.slot);
  }
}

// Another process has set the run back, while an attempt here is yet to be seen out.
bool Scheduler::is_still_ending(NodeId id) const {
  const auto active = active_.find(graph_[id].row);
  return active != active_.end() && !active->second.outcome;
}

void Scheduler::record_outcomes() {
  for (const RowId row : ended_) {
    const Active& active = active_.at(row);
    effects_.recorded.push_back(row);

    // A late result is dropped: several processes may reclaim one attempt.
    if (const std::optional<Record> current =
            store::still_running(services_.store, active.record)) {
      record_outcome(*current, *current, active);
    } else if (const std::optional<Record> restored =
                   before_attempt(services_.store, active.record)) {
      record_outcome(*restored, active.record, active);
    } else if (const std::optional<NodeId> id = graph_.find(active.record.key)) {
      worklist_.push_back(*id);
    }
  }
}

// The store has the first record, and the second shows the attempt as running.
void Scheduler::record_outcome(const Record& current, const Record& attempt, const Active& active) {
  const Outcome outcome = in_light_of_stop(active.outcome.value_or(Outcome()), attempt.progress);

  if (!policy_.is_simulated) {
    log_attempt(services_.store, attempt, active.plan.get(), active.run, outcome, active.finished);
  }
  for (const store::LogPiece& piece : outcome.log_pieces) {
    services_.store.attempt_log().add_piece(attempt.row, attempt.progress.attempt, piece);
  }
  save(current, progress_after(attempt, active, outcome));
}

Progress Scheduler::progress_after(const Record& record, const Active& active,
                                   const Outcome& outcome) {
  const bool has_succeeded = outcome.kind == Outcome::Kind::Succeeded;
  const bool is_stopped = record.progress.is_stopping && !has_succeeded;

  if (const std::optional<State> next_state = record.progress.next_state;
      next_state && !is_stopped) {
    Progress progress = store::restarted(
        record.progress, {record.progress.entered.value_or(now_), record.progress.gives_way});
    progress.state = *next_state;
    progress.is_marked = *next_state != State::Waiting;
    progress.note = "was registered again while it ran, so its result was dropped";
    return progress;
  }

  Progress progress = record.progress;
  progress.state = State::Waiting;
  progress.owner = store::Owner::Nobody;
  progress.finished = std::max(std::optional(active.finished), progress.started);
  progress.note = outcome.note;
  progress.command = outcome.command;
  progress.next_state.reset();
  progress.is_stopping = is_stopped;

  if (!has_succeeded && outcome.kind != Outcome::Kind::Failed) {
    return progress;
  }

  progress.state = has_succeeded ? State::Succeeded : State::Failed;
  progress.failures += has_succeeded ? 0 : 1;

  const auto* batch =
      active.plan ? std::get_if<plan::Batch>(&active.plan->jobs[active.run.job].work) : nullptr;
  if (batch == nullptr || !policy_.applies_hooks) {
    return progress;
  }

  HookResult result = apply_hooks(active.plan->expressions, batch->hooks, active.run.moment,
                                  has_succeeded, progress.failures, is_stopped);
  progress.state = result.state;
  if (result.state == State::Waiting) {
    progress.retry_at = active.finished + result.retry_interval;
  }
  if (!result.remark.empty()) {
    progress.note += fmt::format(" ({})", result.remark);
  }

  for (Notification& notification : result.notifications) {
    Record ended = record;
    ended.progress = progress;
    notification.plan = active.plan;
    effects_.notifications.emplace_back(std::move(notification), std::move(ended));
  }
  return progress;
}

}  // namespace pwc::scheduler
