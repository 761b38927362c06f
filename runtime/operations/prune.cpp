#include "runtime/operations/prune.h"

#include <algorithm>
#include <map>
#include <utility>

#include <absl/container/flat_hash_set.h>

#include "runtime/alerts/lateness.h"
#include "runtime/operations/audit.h"
#include "runtime/operations/error.h"
#include "runtime/operations/logs.h"
#include "runtime/operations/lookup.h"
#include "runtime/process/prune_files.h"
#include "runtime/scheduler/job_table.h"
#include "runtime/scheduler/registrar.h"
#include "runtime/store/clocks.h"
#include "runtime/store/outbox.h"

namespace pwc::operations {
namespace {

// Each project that is pruned has a first date to keep.
using Cutoffs = std::map<store::ProjectId, time::Day>;

// Each project counts the days from its own last date, so one that is ahead costs another nothing.
Cutoffs find_cutoffs(store::Store& store, const PruneRequest& request) {
  if (!request.before && request.keep_days.value_or(0) < 1) {
    throw Error(Error::Kind::NothingToKeep, "say what to keep");
  }

  const store::Transaction reading(store, store::Store::Access::Read);
  Cutoffs cutoffs;

  for (const store::ProjectRecord& project : chosen_projects(store, request.project)) {
    if (const std::optional<time::Day> last_date =
            store.last_date(project.id, store::all_dates.first)) {
      const plan::Plan plan = scheduler::stored_plan(store, project.plan);
      const time::Day open = scheduler::open_dates(plan, store::wall_time()).first;
      const time::Day recent = std::min(*last_date, open) - request.keep_days.value_or(0) + 1;

      cutoffs[project.id] = std::min(open, request.before.value_or(recent));
    }
  }
  return cutoffs;
}

time::Day latest_of(const Cutoffs& cutoffs) {
  return std::ranges::max_element(cutoffs, {}, &Cutoffs::value_type::second)->second;
}

// Its subjects are the projects, since the runs may be millions.
store::AuditRecord audit_of_pruning(const Context& context, store::Store& store,
                                    const PruneRequest& request, const Cutoffs& cutoffs) {
  store::AuditRecord audit = begin_audit_record(
      context, "prune",
      "before " + time::format_date(latest_of(cutoffs)) + (request.logs_only ? "; logs only" : ""));

  for (const store::ProjectRecord& project : store.projects()) {
    if (cutoffs.contains(project.id)) {
      audit.names.push_back(project_word(project.id, project.name));
    }
  }
  return audit;
}

// These are the runs that `Store::prune` takes.
void for_each_prunable(store::Store& store, const Cutoffs& cutoffs,
                       const Visit<store::Record>& visit) {
  const store::Transaction reading(store, store::Store::Access::Read);
  const scheduler::JobTable job_table(store);

  store.for_each({store::all_dates.first, latest_of(cutoffs) - 1}, [&](const store::Record& run) {
    const store::JobRecord& job = *job_table.job(run.job);
    const auto cutoff = cutoffs.find(job.project);
    const store::State state = run.progress.state;

    if (cutoff != cutoffs.end() && run.date < cutoff->second &&
        (state == store::State::Succeeded || (job.has_left() && state != store::State::Running))) {
      visit(run);
    }
  });
}

// A run before the date is kept if it is running, or if its project keeps it.
absl::flat_hash_set<store::RowId> kept_runs(store::Store& store, const Cutoffs& cutoffs,
                                            time::Day before) {
  const store::Transaction reading(store, store::Store::Access::Read);
  const scheduler::JobTable job_table(store);

  absl::flat_hash_set<store::RowId> kept;
  for (const store::Record& record : store.running()) {
    kept.insert(record.row);
  }

  if (job_table.projects().size() > 1) {
    store.for_each({store::all_dates.first, before}, [&](const store::Record& record) {
      const auto cutoff = cutoffs.find(job_table.job(record.job)->project);
      if (cutoff == cutoffs.end() || record.date >= cutoff->second) {
        kept.insert(record.row);
      }
    });
  }
  return kept;
}

std::int64_t count_dates_of_tails(store::Store& store, const Cutoffs& cutoffs) {
  std::int64_t count = 0;
  for (const auto& [project, before] : cutoffs) {
    count += std::ssize(store.attempt_log().dates_with_tails(project, before));
  }
  return count;
}

// This counts what would go, and throws an Error if something else was shown.
Pruned survey(const Context& context, store::Store& store, const PruneRequest& request,
              const Cutoffs& cutoffs, const Visit<store::Record>& visit) {
  Pruned pruned{.before = latest_of(cutoffs)};
  Effect effect(audit_of_pruning(context, store, request, cutoffs));

  if (!request.logs_only) {
    for_each_prunable(store, cutoffs, [&](const store::Record& run) {
      ++pruned.records;
      effect.add(run);
      visit(run);
    });
  }

  const absl::flat_hash_set<store::RowId> kept = kept_runs(store, cutoffs, pruned.before);
  process::prune_files(context.store, store, pruned.before, [&](store::RowId row) {
    pruned.files += kept.contains(row) ? 0 : 1;
    return false;
  });

  pruned.dates_of_tails = count_dates_of_tails(store, cutoffs);
  effect.add(pruned.files);
  effect.add(pruned.dates_of_tails);
  pruned.digest = effect.confirm(request.shown);
  return pruned;
}

// Records go a date at a time, so that a runtime at work is never locked out for long. The audit
// record is written with the first that go, and is then emptied.
std::int64_t prune_records(store::Store& store, store::ProjectId project, time::Day before,
                           store::AuditRecord& audit) {
  std::int64_t removed = 0;
  std::size_t since_pause = 0;

  for (auto date = store.next_date(store::all_dates.first); date && *date < before;
       date = store.next_date(*date + 1)) {
    store::Transaction transaction(store);
    const std::int64_t count = store.prune(project, *date);
    if (count > 0) {
      store.audit_log().add(std::exchange(audit, {}));
    }
    transaction.commit();

    removed += count;
    since_pause += count;
    if (since_pause >= scheduler::max_runs_a_turn) {
      store.give_way();
      since_pause = 0;
    }
  }
  return removed;
}

// An event that a search could find again has to stay, or it would be news once more.
void prune_alerts(store::Store& store, store::ProjectId project, time::Day before) {
  store::Transaction transaction(store);
  store::Time searched = store::wall_time();

  for (const store::WatchRecord& watch : store.outbox().watches()) {
    searched = watch.project == project ? watch.searched : searched;
  }

  store.outbox().prune(project, std::min(store::to_time(before * time::seconds_per_day),
                                         searched - 2 * alerts::news_horizon));
  transaction.commit();
}

}  // namespace

std::optional<Pruned> prune(const Context& context, const PruneRequest& request) {
  auto store = open_existing_store(context, store::Purpose::Read);
  const Cutoffs cutoffs = find_cutoffs(*store, request);
  if (cutoffs.empty()) {
    return std::nullopt;
  }

  store::AuditRecord audit = audit_of_pruning(context, *store, request, cutoffs);
  Pruned pruned{.before = latest_of(cutoffs)};
  if (request.shown) {
    pruned.digest = survey(context, *store, request, cutoffs, [](const store::Record&) {}).digest;
  }

  // The files go first, since they may be what fills the disk that the store needs to be written.
  const absl::flat_hash_set<store::RowId> kept = kept_runs(*store, cutoffs, pruned.before);
  pruned.files = static_cast<std::int64_t>(process::prune_files(
      context.store, *store, pruned.before, [&](store::RowId row) { return !kept.contains(row); }));
  pruned.dates_of_tails = count_dates_of_tails(*store, cutoffs);

  store.reset();
  store = open_existing_store(context, store::Purpose::Prune);
  for (const auto& [project, before] : cutoffs) {
    prune_tails(*store, project, before);

    if (!request.logs_only) {
      pruned.records += prune_records(*store, project, before, audit);
      prune_alerts(*store, project, before);
    }
  }

  if (pruned.records == 0 && pruned.files + pruned.dates_of_tails > 0) {
    store::Transaction transaction(*store);
    store->audit_log().add(audit);
    transaction.commit();
  }
  return pruned;
}

std::optional<Pruned> plan_pruning(const Context& context, const PruneRequest& request,
                                   const Visit<store::Record>& visit) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const Cutoffs cutoffs = find_cutoffs(*store, request);
  return cutoffs.empty() ? std::nullopt
                         : std::optional(survey(context, *store, request, cutoffs, visit));
}

}  // namespace pwc::operations
