#include "runtime/operations/repairs.h"

#include <algorithm>
#include <set>
#include <thread>

#include <fmt/core.h>

#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/reasons.h"
#include "runtime/plan/mounts.h"
#include "runtime/process/job_files.h"
#include "runtime/process/leftover_killer.h"
#include "runtime/process/termination.h"
#include "runtime/scheduler/downstream.h"
#include "runtime/store/clocks.h"
#include "runtime/workflow/cleanup.h"

namespace pwc::operations {
namespace {

// A run that is given another state while its processes live could start as a second copy.
void require_not_running(const Context& context, store::Store& store, const store::Record& record) {
  if (record.progress.state != store::State::Running) {
    return;
  }
  if (store.is_alive(record.progress.owner)) {
    throw Error(Error::Kind::RunIsRunning, record.id + " is running, so nothing was changed",
                record.id);
  }

  process::LeftoverKiller leftovers({process::JobFiles(context.store).log(record)},
                                    {.heeds_lock = !store.has_leases()});
  while (!leftovers.advance()) {
    std::this_thread::sleep_for(process::termination_interval);
  }
}

[[noreturn]] void fail_on_race(const store::Record& record) {
  throw Error(Error::Kind::RunHasChanged,
              record.id + " has just changed its state, so nothing was changed; try again",
              record.id);
}

template <class Change>
void change_runs(const Context& context, store::Store& store,
                 const std::vector<store::Record>& records, Change change) {
  for (const store::Record& record : records) {
    require_not_running(context, store, record);
  }

  store::Transaction transaction(store);
  for (const store::Record& record : records) {
    if (!store.update(record.row, record.progress, change(record))) {
      fail_on_race(record);
    }
  }
  transaction.commit();
  store.sync();
}

store::Progress resumed(store::Store& store, const store::Record& run) {
  workflow::resume_steps(store, run);

  store::Progress progress = store::restarted(run.progress, {store::wall_time()});
  progress.first_attempt = run.progress.first_attempt;
  return progress;
}

store::Progress started_afresh(store::Store& store, const store::Record& run) {
  workflow::reset_cleanup(store, run);
  return store::restarted(run.progress, {store::wall_time()});
}

// A run that starts afresh is going to take these away. Only a run itself knows what `latest` and
// `future` find, so it may keep more.
std::vector<workflow::OldOutput> outputs_to_go(const Context& context, const store::Record& record,
                                               const plan::Run& run,
                                               const scheduler::PlanCatalog& catalog,
                                               workflow::Cleanup cleanup) {
  const plan::Plan& plan = catalog.plan(run);
  if (cleanup == workflow::Cleanup::Data && plan.format == 1) {
    throw Error(Error::Kind::OutputsUnknown,
                record.id +
                    " is from a plan of format 1, which does not say where its outputs are and "
                    "which to keep, so nothing was changed",
                record.id);
  }

  return workflow::old_outputs(plan, catalog.local(run), {}, plan::all_mounts(plan, context.mounts),
                               cleanup);
}

struct Outputs {
  // These are the rows of the runs that have any.
  std::set<store::RowId> rows;

  // These are worked out only if they are to be visited.
  std::vector<RunOutput> listed;
};

Outputs find_outputs(const Context& context, store::Store& store,
                     std::span<const store::Record> records, const RerunRequest& request) {
  const store::Transaction reading(store, store::Store::Access::Read);
  scheduler::PlanCatalog catalog(store);
  Outputs outputs;

  for (const store::Record& record : records) {
    const std::optional<plan::Run> run = catalog.run_of(record);
    if (!run || catalog.action(*run) == nullptr || catalog.action(*run)->outputs.empty()) {
      continue;
    }

    outputs.rows.insert(record.row);
    if (request.is_dry_run || request.cleanup == workflow::Cleanup::Data) {
      for (workflow::OldOutput& output :
           outputs_to_go(context, record, *run, catalog, request.cleanup)) {
        outputs.listed.push_back({record.id, std::move(output)});
      }
    }
  }
  return outputs;
}

// The root comes first. Of what depends on it, what an operator or a hook has set aside stays so.
std::vector<store::Record> runs_to_rerun(store::Store& store, const store::Record& root,
                                         bool with_downstream) {
  const store::Transaction reading(store, store::Store::Access::Read);
  scheduler::PlanCatalog catalog(store);

  const std::optional<plan::Run> run = catalog.run_of(root);
  if (!run) {
    throw Error(Error::Kind::RunIsOrphan,
                fmt::format("nothing would run {}, since {}; nothing was changed", root.id,
                            cause_of(orphan_of(catalog, root))),
                root.id);
  }
  if (!with_downstream) {
    return {root};
  }

  std::vector<store::Record> records = scheduler::downstream_of({&*run, 1}, catalog, store);
  std::erase_if(records, [](const store::Record& record) {
    using enum store::State;
    const store::State state = record.progress.state;
    return state == Suspended || state == Discarded || state == Skipped;
  });
  records.insert(records.begin(), root);
  return records;
}

}  // namespace

std::vector<store::Record> rerun(const Context& context, const RerunRequest& request,
                                 const Visit<RunOutput>& visit) {
  const auto store = open_existing_store(
      context, request.is_dry_run ? store::Purpose::Read : store::Purpose::Write);
  const store::Record root = find_run(*store, request.run);

  if (request.resumes && (root.progress.state == store::State::Succeeded ||
                          store::current_steps(*store, root).empty())) {
    throw Error(Error::Kind::NothingToResume, root.id + " has no unfinished workflow to resume",
                root.id);
  }

  std::vector<store::Record> records = runs_to_rerun(*store, root, request.downstream);

  // A run that is resumed keeps what its finished steps have written.
  const Outputs outputs =
      find_outputs(context, *store, std::span(records).subspan(request.resumes ? 1 : 0), request);
  std::ranges::for_each(outputs.listed, visit);

  if (!request.is_dry_run) {
    change_runs(context, *store, records, [&](const store::Record& run) {
      if (request.resumes && run.row == root.row) {
        return resumed(*store, run);
      }
      if (outputs.rows.contains(run.row)) {
        workflow::request_cleanup(*store, run, request.cleanup);
        return store::restarted(run.progress, {store::wall_time()});
      }
      return started_afresh(*store, run);
    });
  }
  return records;
}

store::Record mark(const Context& context, const RunName& name, store::State state) {
  if (state == store::State::Running) {
    throw Error(Error::Kind::BadState, "only a runtime can say that a run is running", name.id);
  }

  const auto store = open_existing_store(context, store::Purpose::Write);
  store::Record record = find_run(*store, name);

  change_runs(context, *store, {record}, [&](const store::Record& run) {
    store::Progress marked = started_afresh(*store, run);
    marked.state = state;

    if (state != store::State::Waiting) {
      marked.finished = store::wall_time();
      marked.note = "marked by an operator";
    }
    return marked;
  });
  return record;
}

std::vector<Deletion> delete_runs(const Context& context, std::span<const RunName> names) {
  const auto store = open_existing_store(context, store::Purpose::Write);

  std::vector<store::Record> records;
  std::vector<Deletion> deletions;
  for (const RunName& name : names) {
    std::optional<store::Record> record = store->find(name.id, name.dates);
    deletions.push_back({name.id, record.has_value()});

    if (record) {
      require_not_running(context, *store, *record);
      records.push_back(std::move(*record));
    }
  }

  store::Transaction transaction(*store);
  for (const store::Record& record : records) {
    if (store->find(record.key).value_or(record) != record) {
      fail_on_race(record);
    }
    store->remove(record);
  }
  transaction.commit();
  store->sync();
  return deletions;
}

}  // namespace pwc::operations
