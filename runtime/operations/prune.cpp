#include "runtime/operations/prune.h"

#include <algorithm>
#include <map>

#include <absl/container/flat_hash_set.h>

#include "runtime/alerts/lateness.h"
#include "runtime/operations/error.h"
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

// Records go a date at a time, so that a runtime at work is never locked out for long.
std::int64_t prune_records(store::Store& store, store::ProjectId project, time::Day before) {
  std::int64_t removed = 0;
  std::size_t since_pause = 0;

  for (auto date = store.next_date(store::all_dates.first); date && *date < before;
       date = store.next_date(*date + 1)) {
    store::Transaction transaction(store);
    const std::int64_t count = store.prune(project, *date);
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
  if (!request.before && request.keep_days.value_or(0) < 1) {
    throw Error(Error::Kind::NothingToKeep, "say what to keep");
  }

  // The files go first, since they may be what fills the disk that the store needs to be written.
  auto store = open_existing_store(context, store::Purpose::Read);
  const Cutoffs cutoffs = find_cutoffs(*store, request);
  if (cutoffs.empty()) {
    return std::nullopt;
  }

  const time::Day latest =
      std::ranges::max_element(cutoffs, {}, &Cutoffs::value_type::second)->second;
  const absl::flat_hash_set<store::RowId> kept = kept_runs(*store, cutoffs, latest);
  const std::size_t files = process::prune_files(
      context.store, *store, latest, [&](store::RowId row) { return !kept.contains(row); });

  std::int64_t records = 0;
  if (!request.logs_only) {
    store.reset();
    store = open_existing_store(context, store::Purpose::Prune);

    for (const auto& [project, before] : cutoffs) {
      records += prune_records(*store, project, before);
      prune_alerts(*store, project, before);
    }
  }

  return Pruned{records, static_cast<std::int64_t>(files), latest};
}

}  // namespace pwc::operations
