#include "runtime/operations/stop.h"

#include <set>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "runtime/operations/audit.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/run_changes.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

// Between two attempts a run is as much under way as during one.
bool is_under_way(const store::Progress& progress) {
  return progress.state == store::State::Running ||
         (progress.state == store::State::Waiting && progress.retry_at);
}

StopResult choose_runs_to_stop(store::Store& store, RunSelection selection) {
  if (selection.ids.empty() && selection.states.empty()) {
    selection.states = {store::State::Running, store::State::Waiting};
  }

  const store::Transaction reading(store, store::Store::Access::Read);
  StopResult result;

  for_each_selected(store, selection, [&](const store::Record& run) {
    if (is_under_way(run.progress)) {
      result.runs.push_back(run);
    } else if (!selection.ids.empty() || run.progress.state == store::State::Waiting) {
      result.left_alone.push_back(run);
    }
  });
  require_few_enough(result.runs.size());
  return result;
}

store::Progress failed_by_stop(store::Progress progress, std::string note, store::Time now) {
  progress.state = store::State::Failed;
  progress.owner = store::Owner::Nobody;
  progress.retry_at.reset();
  progress.next_state.reset();
  progress.is_stopping = true;
  progress.finished = progress.finished.value_or(now);
  progress.note = std::move(note);
  return progress;
}

// A run may have gone on to its retry, or from an attempt to the wait for one, since it was chosen.
void ask_to_stop(const Context& context, RunWriter& writer, const store::AuditRecord& audit,
                 std::span<const store::Record> runs) {
  store::Store& store = writer.store();
  const std::vector<store::Record> lost = running_among(store, runs).lost;
  end_leftovers(context, store, lost);

  std::set<std::pair<store::RowId, std::int32_t>> lost_attempts;
  for (const store::Record& run : lost) {
    lost_attempts.emplace(run.row, run.progress.attempt);
  }

  const std::string note = "stopped by " + describe(audit.actor);

  const auto change = [&](const store::Record& /*chosen*/,
                          const std::optional<store::Record>& current) {
    std::optional<store::Progress> progress;
    if (!current || !is_under_way(current->progress)) {
      return progress;
    }

    if (current->progress.state == store::State::Waiting) {
      progress = failed_by_stop(current->progress, note + ", before its retry", audit.time);
    } else if (lost_attempts.contains({current->row, current->progress.attempt})) {
      progress = failed_by_stop(current->progress, note, audit.time);
    } else {
      progress = current->progress;
      progress->is_stopping = true;
      progress->note = note;
    }
    return progress;
  };
  writer.write(runs, audit, change);
}

// A run that has been deleted has surely stopped.
void read_again(store::Store& store, store::Record& run) {
  if (std::optional<store::Record> current = store.find(run.key)) {
    run = std::move(*current);
  } else {
    run.progress = failed_by_stop(run.progress, "", store::wall_time());
  }
}

void await_ends(store::Store& store, std::vector<store::Record>& runs, store::Duration patience) {
  constexpr auto poll = std::chrono::milliseconds(50);
  const store::Duration deadline = store::uptime() + patience;

  for (store::Record& run : runs) {
    read_again(store, run);

    while (is_ending(run) && store::uptime() < deadline) {
      std::this_thread::sleep_for(poll);
      read_again(store, run);
    }
  }
}

}  // namespace

bool is_ending(const store::Record& run) {
  return run.progress.state == store::State::Running && run.progress.is_stopping;
}

StopResult stop(const Context& context, const StopRequest& request) {
  require_selection(request.runs);

  const auto store = open_for_change(context, request.is_dry_run);
  RunWriter writer(*store);

  StopResult result = choose_runs_to_stop(*store, request.runs);
  const store::AuditRecord audit =
      begin_audit_record(context, "stop", fmt::to_string(fmt::join(terms_of(request.runs), "; ")));

  Effect effect(audit);
  for (const store::Record& run : result.runs) {
    effect.add(run);
    effect.add(run.progress.is_stopping ? "stopping" : "");
  }
  result.digest = effect.confirm(request.shown);

  if (request.is_dry_run || result.runs.empty()) {
    return result;
  }

  ask_to_stop(context, writer, audit, result.runs);
  await_ends(*store, result.runs, request.patience);
  return result;
}

}  // namespace pwc::operations
