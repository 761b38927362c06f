#include "runtime/operations/rerun_choice.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "runtime/operations/error.h"
#include "runtime/operations/loaded_plan.h"
#include "runtime/operations/reasons.h"
#include "runtime/operations/run_changes.h"
#include "runtime/scheduler/downstream.h"
#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/work_digest.h"

namespace pwc::operations {
namespace {

// An operator, a hook or a control has decided that such a run is not to happen.
bool is_set_aside(store::State state) {
  return state == store::State::Suspended || state == store::State::Discarded ||
         state == store::State::Skipped;
}

// This says what a run's attempts have recorded of their work.
struct PastWork {
  // Its present result was made wholly by the work that is asked about, or in part by another.
  bool is_current = false;
  bool is_outdated = false;

  // Some attempt, of that result or an earlier one, did another.
  bool has_differed = false;
};

// A workflow that was resumed is made of several attempts.
PastWork past_work(store::Store& store, const store::Record& run, std::int64_t work) {
  const store::Progress& progress = run.progress;
  const std::int32_t first = progress.first_attempt > 0 ? progress.first_attempt : progress.attempt;

  PastWork past;
  std::int32_t current = 0;
  for (const store::AttemptRecord& attempt : store.attempt_log().of(run.row)) {
    const bool differs = attempt.work && attempt.work != work;

    current += attempt.attempt >= first && attempt.work == work ? 1 : 0;
    past.is_outdated = past.is_outdated || (differs && attempt.attempt >= first);
    past.has_differed = past.has_differed || differs;
  }

  past.is_current = current == progress.attempt - first + 1;
  return past;
}

// Only the producers that are selected count.
bool began_before_a_producer_ended(scheduler::Graph& graph, scheduler::NodeId id) {
  const std::optional<store::Time> started = graph[id].progress().started;
  if (!started) {
    return false;
  }

  const auto has_ended_since = [&](scheduler::NodeId producer) {
    return graph[producer].is_selected && graph[producer].progress().finished > started;
  };
  graph.link(id);
  return std::ranges::any_of(graph[id].needs, [&](scheduler::ProductId need) {
    return std::ranges::any_of(graph[need].producers, has_ended_since);
  });
}

class RerunChooser {
 public:
  RerunChooser(store::Store& store, scheduler::PlanCatalog& catalog, const RerunRequest& request)
      : store_(store), catalog_(catalog), request_(request), is_named_(!request.runs.ids.empty()) {
    if (!request.old_plan.empty()) {
      old_catalog_.emplace(old_plan_.emplace(request.old_plan).plan());
    }
  }

  Repair choose() {
    for_each_selected(store_, request_.runs, [this](const store::Record& run) { consider(run); });

    if (!redone_.empty()) {
      add_stale_followers();
    }
    if (!roots_.empty() && (request_.downstream || request_.compares_commands())) {
      add_followers();
    }

    if (old_plan_) {
      repair_.is_old_plan_deployed = std::ranges::any_of(
          catalog_.job_table().projects(),
          [&](const auto& project) { return old_plan_->version().is_plan_of(project, store_); });
    }
    repair_.selected = roots_.size();
    return std::move(repair_);
  }

 private:
  void consider(const store::Record& record) {
    const std::optional<plan::Run> run = catalog_.run_of(record);
    if (!run) {
      omit_orphan(record);
      return;
    }
    if (request_.compares_commands() && !is_outdated(record, *run)) {
      return;
    }

    if (!is_named_ && stays_aside(record, *run)) {
      ++repair_.omitted[Omission::SetAside];
    } else if (request_.resumes && !can_resume(record)) {
      omit_unresumable(record);
    } else {
      roots_.push_back(*run);
      add(record);
    }
  }

  // A run that has yet to start for the first time is going to do so with the new commands.
  bool is_outdated(const store::Record& record, const plan::Run& run) {
    if (record.progress.state == store::State::Waiting && record.progress.attempt == 0) {
      return false;
    }

    const std::int64_t work = scheduler::work_digest(catalog_.plan(run), catalog_.local(run));
    if (old_plan_ && !was_other_in_old_plan(record, work)) {
      return false;
    }

    const PastWork past = past_work(store_, record, work);
    if (past.is_current && (old_plan_ || past.has_differed)) {
      ++repair_.omitted[Omission::HasRunSinceDeploy];
      if (record.progress.attempt > 1) {
        redone_.push_back(run);
      }
      return false;
    }

    if (!old_plan_ && !past.is_current && !past.is_outdated && record.progress.attempt > 0) {
      ++repair_.omitted[Omission::CommandsUnknown];
    }
    return old_plan_ || past.is_outdated;
  }

  bool was_other_in_old_plan(const store::Record& record, std::int64_t work) {
    const std::optional<plan::Run> old_run = old_catalog_->run_of(record);
    return old_run && work != scheduler::work_digest(old_plan_->plan(), *old_run);
  }

  // A run with `skip` counts as succeeded, so no choice of states singles it out.
  bool stays_aside(const store::Record& record, const plan::Run& run) const {
    const store::State state = record.progress.state;
    const bool is_switched_off = state == store::State::Succeeded &&
                                 catalog_.first_progress(run).state == store::State::Succeeded;

    return is_switched_off || (is_set_aside(state) && request_.runs.states.empty());
  }

  bool can_resume(const store::Record& record) const {
    return record.progress.state != store::State::Succeeded &&
           !store::current_steps(store_, record).empty();
  }

  void omit_orphan(const store::Record& record) {
    if (is_named_) {
      throw Error(Error::Kind::RunIsOrphan,
                  fmt::format("nothing would run {}, since {}; nothing was changed", record.id,
                              cause_of(orphan_of(catalog_, record))),
                  record.id);
    }
    ++repair_.omitted[Omission::Orphan];
  }

  void omit_unresumable(const store::Record& record) {
    if (is_named_) {
      throw Error(Error::Kind::NothingToResume, record.id + " has no unfinished workflow to resume",
                  record.id);
    }
    ++repair_.omitted[Omission::NothingToResume];
  }

  std::vector<store::Record> followers_of(std::span<const plan::Run> runs) {
    const time::DateRange dates =
        request_.downstream ? store::all_dates : request_.runs.dates.value_or(store::all_dates);

    std::vector<store::Record> followers = scheduler::downstream_of(runs, catalog_, store_, dates);
    std::erase_if(followers,
                  [](const store::Record& record) { return is_set_aside(record.progress.state); });
    return followers;
  }

  // Somebody may have rerun a changed run, and not all that had been made from its old results.
  void add_stale_followers() {
    scheduler::History history(&store_);
    scheduler::Graph graph(catalog_, history);

    absl::flat_hash_set<store::RowId> chosen;
    for (const store::Record& record : repair_.runs) {
      chosen.insert(record.row);
    }

    std::vector<plan::Run> runs = redone_;
    for (const store::Record& record : followers_of(redone_)) {
      runs.push_back(catalog_.run_of(record).value());
    }

    for (const scheduler::NodeId id : graph.select(runs)) {
      if (!chosen.contains(graph[id].row) && began_before_a_producer_ended(graph, id)) {
        roots_.push_back(graph[id].run);
        add(graph.record(id));
      }
    }
  }

  void add_followers() {
    for (store::Record& record : followers_of(roots_)) {
      add(std::move(record));
    }
  }

  void add(store::Record record) {
    repair_.paused += catalog_.job_table().job(record.job)->is_paused ? 1 : 0;
    repair_.runs.push_back(std::move(record));
    require_few_enough(repair_.runs.size());
  }

  store::Store& store_;
  scheduler::PlanCatalog& catalog_;
  const RerunRequest& request_;
  bool is_named_;

  std::optional<LoadedPlan> old_plan_;
  std::optional<scheduler::PlanCatalog> old_catalog_;

  std::vector<plan::Run> roots_;

  // These have had the new commands, and an earlier attempt.
  std::vector<plan::Run> redone_;

  Repair repair_;
};

}  // namespace

Repair choose_reruns(store::Store& store, scheduler::PlanCatalog& catalog,
                     const RerunRequest& request) {
  return RerunChooser(store, catalog, request).choose();
}

}  // namespace pwc::operations
