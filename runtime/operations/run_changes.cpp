#include "runtime/operations/run_changes.h"

#include <algorithm>
#include <map>
#include <thread>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "runtime/operations/error.h"
#include "runtime/process/job_files.h"
#include "runtime/process/leftover_killer.h"
#include "runtime/process/termination.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

// The rest of the time for which other writers wait is left for the commit.
constexpr auto max_write_time = std::chrono::seconds(store::lock_wait_seconds * 2 / 3);

// A process may be another user's, or be stuck in the kernel.
constexpr auto max_time_to_end_leftovers = std::chrono::seconds(30);

// No runtime is going to record this attempt, once the run has another state.
store::AttemptRecord lost_attempt(const store::Progress& before, const store::Progress& after) {
  store::AttemptRecord attempt{.attempt = before.attempt,
                               .state = store::State::Waiting,
                               .started = before.started,
                               .host = before.host,
                               .note = "its runtime died"};
  if (after.was_stopped()) {
    attempt.state = store::State::Failed;
    attempt.finished = after.finished;
    attempt.note = after.note;
  }
  return attempt;
}

using ChangedRuns = absl::flat_hash_map<store::RunKey, store::Record>;

// The result has the runs as they are now. Without `changed`, each is read.
std::vector<std::optional<store::Record>> present_records(
    store::Store& store, std::span<const store::Record> runs,
    const std::optional<ChangedRuns>& changed) {
  std::vector<std::optional<store::Record>> records;
  std::vector<store::RunKey> keys;

  for (const store::Record& run : runs) {
    if (!changed) {
      keys.push_back(run.key);
    } else if (changed->contains(run.key)) {
      records.emplace_back(changed->at(run.key));
    } else {
      records.push_back(run.row == store::RowId::None ? std::nullopt : std::optional(run));
    }
  }
  return changed ? std::move(records) : store.find_all(keys);
}

void change_batch(store::Store& store, const RunWriter::Batch& batch, const Change& change) {
  std::vector<store::Record> changed;
  auto chosen = batch.chosen.begin();
  for (const std::optional<store::Record>& current : batch.present) {
    std::optional<store::Progress> progress = change(*chosen++, current);
    if (!progress || !current) {
      continue;
    }

    if (current->progress.state == store::State::Running &&
        progress->state != store::State::Running) {
      store.attempt_log().add(current->row, lost_attempt(current->progress, *progress));
    }
    changed.emplace_back(*current).progress = std::move(*progress);
    batch.audit.add(*current);
  }
  store.put(changed);
}

}  // namespace

void require_selection(const RunSelection& selection) {
  if (selection.is_empty()) {
    throw Error(Error::Kind::EmptySelection, "say which runs are meant");
  }
}

void require_few_enough(std::size_t runs, std::size_t most) {
  if (runs > most) {
    throw Error(Error::Kind::TooManyRuns,
                fmt::format("that is more than {} runs, so nothing was changed", most));
  }
}

RunningRuns running_among(store::Store& store, std::span<const store::Record> runs) {
  RunningRuns running;
  std::map<store::Owner, bool> is_alive;

  for (const store::Record& run : runs) {
    if (run.progress.state != store::State::Running) {
      continue;
    }

    const store::Owner owner = run.progress.owner;
    if (!is_alive.contains(owner)) {
      is_alive[owner] = store.is_alive(owner);
    }
    (is_alive[owner] ? running.attended : running.lost).push_back(run);
  }
  return running;
}

void end_leftovers(const Context& context, const store::Store& store,
                   std::span<const store::Record> lost) {
  if (lost.empty()) {
    return;
  }

  const process::JobFiles files(context.store);
  std::vector<std::filesystem::path> logs;
  for (const store::Record& run : lost) {
    logs.push_back(files.log(run));
  }

  process::LeftoverKiller leftovers(std::move(logs), {.heeds_lock = !store.has_leases()});
  const store::Duration deadline = store::uptime() + max_time_to_end_leftovers;

  while (!leftovers.advance()) {
    if (store::uptime() > deadline) {
      const std::string& id = lost.front().id;
      throw Error(Error::Kind::RunIsRunning,
                  fmt::format("{}{} lost its runtime, but has processes that cannot be ended from "
                              "here, so nothing was changed",
                              id, lost.size() == 1 ? "" : " or another of the runs"),
                  id);
    }
    std::this_thread::sleep_for(process::termination_interval);
  }
}

void require_none_running(const Context& context, store::Store& store,
                          std::span<const store::Record> runs) {
  const auto [attended, lost] = running_among(store, runs);

  if (!attended.empty()) {
    const std::string& id = attended.front().id;
    const std::string subject = attended.size() == 1
                                    ? id + " is"
                                    : fmt::format("{} and {} more are", id, attended.size() - 1);
    throw Error(Error::Kind::RunIsRunning, subject + " running, so nothing was changed", id);
  }
  end_leftovers(context, store, lost);
}

void require_unchanged(const store::Record& chosen, const std::optional<store::Record>& current) {
  if (!current || current->row != chosen.row || current->progress.state != chosen.progress.state ||
      current->progress.attempt != chosen.progress.attempt) {
    throw Error(Error::Kind::RunHasChanged,
                chosen.id + " has just changed its state, so nothing was changed; try again",
                chosen.id);
  }
}

void RunWriter::write(std::span<const store::Record> runs, store::AuditRecord audit,
                      const Change& change) {
  transact(runs, std::move(audit),
           [&](const Batch& batch) { change_batch(store_, batch, change); });
}

void RunWriter::transact(std::span<const store::Record> runs, store::AuditRecord audit,
                         const std::function<void(const Batch&)>& work) {
  constexpr std::size_t runs_at_once = 1024;

  store::Transaction transaction(store_);
  const store::Duration deadline = store::uptime() + max_write_time;

  // A run that is deleted leaves no trace but a new edition.
  std::optional<ChangedRuns> changed;
  if (store_.edition() == edition_) {
    changed.emplace();
    for (store::Record& record : store_.changed_since(revision_)) {
      changed->emplace(store::RunKey(record.key), std::move(record));
    }
  }

  for (std::size_t done = 0; done < runs.size(); done += runs_at_once) {
    if (store::uptime() > deadline) {
      throw Error(Error::Kind::TooManyRuns,
                  fmt::format("the store took {} seconds for {} of the {} runs, and others must "
                              "not wait longer, so nothing was changed",
                              max_write_time.count(), done, runs.size()));
    }

    const auto batch = runs.subspan(done, std::min(runs_at_once, runs.size() - done));
    work({batch, present_records(store_, batch, changed), audit});
  }

  store_.audit_log().add(audit);
  transaction.commit();
  store_.sync();
}

}  // namespace pwc::operations
