// How attempts are claimed, and what is recorded when they end.

#include <algorithm>

#include <fmt/core.h>

#include "runtime/scheduler/hooks.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::scheduler {
namespace {

bool is_still_running(store::Store& store, const Record& attempt) {
  const std::optional<Record> current = store.find(attempt.key);
  return current && current->progress.state == State::Running &&
         current->progress.attempt == attempt.progress.attempt;
}

}  // namespace

void Scheduler::claim_runs() {
  while (active_.size() - effects_.recorded.size() + effects_.starts.size() < policy_.slots) {
    const std::optional<NodeId> id = agenda_.next_to_start();
    if (!id) {
      break;
    }

    const Progress& waiting = graph_[*id].progress;
    save(*id, {.state = State::Running,
               .is_requested = waiting.is_requested,
               .attempt = waiting.attempt + 1,
               .failures = waiting.failures,
               .owner = ports_.store.self(),
               .created = waiting.created,
               .started = now_,
               .first_attempt =
                   waiting.first_attempt > 0 ? waiting.first_attempt : waiting.attempt + 1});
    effects_.starts.push_back(*id);
  }
}

void Scheduler::reclaim_abandoned() {
  for (const auto& [row, record] : running_) {
    if (active_.contains(row) || ports_.store.is_alive(record.progress.owner)) {
      continue;
    }

    // Its owner may have recorded a result, and left, since this record was read.
    if (is_still_running(ports_.store, record)) {
      active_[row] = {record};
      ports_.runner.reclaim(record);
    }
  }
}

void Scheduler::finished(RowId row, Outcome outcome) {
  if (outcome.kind == Outcome::Kind::NotStarted && !fault_) {
    fault_ = outcome.note;
  }

  Active& active = active_.at(row);
  active.outcome = std::move(outcome);
  active.finished = ports_.clock.now();
}

bool Scheduler::has_outcomes() const {
  return std::ranges::any_of(active_,
                             [](const auto& entry) { return entry.second.outcome.has_value(); });
}

void Scheduler::record_outcomes() {
  for (const auto& [row, active] : active_) {
    if (!active.outcome) {
      continue;
    }
    effects_.recorded.push_back(row);

    // A late result is dropped: several processes may reclaim one attempt.
    if (is_still_running(ports_.store, active.record)) {
      save(active.record, progress_after(active, *active.outcome));
    }
  }
}

Progress Scheduler::progress_after(const Active& active, const Outcome& outcome) {
  Progress progress = active.record.progress;
  progress.state = State::Waiting;
  progress.owner = store::Owner::Nobody;
  progress.finished = active.finished;
  progress.note = outcome.note;
  progress.command = outcome.command;

  const bool has_succeeded = outcome.kind == Outcome::Kind::Succeeded;
  if (!active.node || (!has_succeeded && outcome.kind != Outcome::Kind::Failed)) {
    return progress;
  }

  progress.state = has_succeeded ? State::Succeeded : State::Failed;
  progress.failures += has_succeeded ? 0 : 1;

  const plan::Run& run = graph_[*active.node].run;
  const plan::Batch* batch = graph_.catalog().batch(run);
  if (batch == nullptr || !policy_.applies_hooks) {
    return progress;
  }

  Verdict verdict = apply_hooks(graph_.catalog().plan().expressions, batch->hooks, run.moment,
                                has_succeeded, progress.failures);
  progress.state = verdict.state;
  if (verdict.state == State::Waiting) {
    progress.retry_at = active.finished + verdict.retry_interval;
  }
  if (!verdict.remark.empty()) {
    progress.note += fmt::format(" ({})", verdict.remark);
  }

  for (Notification& notification : verdict.notifications) {
    Record record = active.record;
    record.progress = progress;
    effects_.notifications.emplace_back(std::move(notification), std::move(record));
  }
  return progress;
}

}  // namespace pwc::scheduler
