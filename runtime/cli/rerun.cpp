// The commands by which an operator sets states: `rerun`, `mark` and `delete`.

#include <set>
#include <span>
#include <thread>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/subject.h"
#include "runtime/plan/mounts.h"
#include "runtime/process/sweep.h"
#include "runtime/scheduler/downstream.h"
#include "runtime/scheduler/reasons.h"
#include "runtime/workflow/cleanup.h"

namespace pwc::run_cli {
namespace {

// A run that is given another state while its processes live could start as a second copy.
void require_not_running(const Options& options, store::Store& store, const store::Record& record) {
  if (record.progress.state != store::State::Running) {
    return;
  }
  if (store.is_alive(record.progress.owner)) {
    throw Failure(
        fmt::format("{} is running, so nothing was changed\nhelp: let it end, or interrupt the "
                    "runtime that runs it",
                    record.id));
  }

  process::Sweep sweep({process::JobFiles(options.store).log(record)},
                       {.heeds_lock = !store.has_leases()});
  while (!sweep.advance()) {
    std::this_thread::sleep_for(process::sweep_interval);
  }
}

[[noreturn]] void fail_on_race(const store::Record& record) {
  throw Failure(record.id + " has just changed its state, so nothing was changed; try again");
}

// All or nothing.
template <class Change>
void change_runs(const Options& options, store::Store& store,
                 const std::vector<store::Record>& records, Change change) {
  for (const store::Record& record : records) {
    require_not_running(options, store, record);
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

  store::Progress progress = store::restarted(run.progress);
  progress.first_attempt = run.progress.first_attempt;
  return progress;
}

store::Progress started_afresh(store::Store& store, const store::Record& run) {
  workflow::reset_cleanup(store, run);
  return store::restarted(run.progress);
}

workflow::Cleanup cleanup_for(const Options& options) {
  if (options.keeps_flags) {
    return workflow::Cleanup::Nothing;
  }
  return options.cleans_up ? workflow::Cleanup::Data : workflow::Cleanup::Flags;
}

// What a run that starts afresh is going to take away. Only a run itself knows what `latest` and
// `future` find, so it may keep more.
std::vector<workflow::OldOutput> outputs_to_go(const store::Record& record, const plan::Run& run,
                                               scheduler::PlanCatalog& catalog,
                                               const Options& options) {
  const plan::Plan& plan = catalog.plan(run);
  if (options.cleans_up && plan.format == 1) {
    throw Failure(record.id +
                  " is from a plan of format 1, which does not say where its outputs are and which "
                  "to keep, so nothing was changed\nhelp: build the plan again, and `register` it");
  }

  return workflow::old_outputs(plan, catalog.local(run), {}, plan::all_mounts(plan, options.mounts),
                               cleanup_for(options));
}

std::string fate_of(const workflow::OldOutput& output, const Options& options) {
  if (!output.why_it_stays.empty()) {
    return fmt::format("keeps {}: {}", output.uri, output.why_it_stays);
  }
  return fmt::format("{} remove {}", options.is_dry_run ? "would" : "will", output.uri);
}

// Gives the rows of the runs that have outputs. Where data is at stake, it says what will go.
std::set<store::RowId> announce_cleanups(store::Store& store,
                                         std::span<const store::Record> records,
                                         const Options& options) {
  const store::Transaction reading(store, store::Store::Access::Read);
  scheduler::PlanCatalog catalog(store);

  std::set<store::RowId> rows;
  std::vector<std::string> lines;

  for (const store::Record& record : records) {
    const std::optional<plan::Run> run = catalog.run_of(record);
    if (!run || catalog.action(*run) == nullptr || catalog.action(*run)->outputs.empty()) {
      continue;
    }

    rows.insert(record.row);
    if (options.is_dry_run || options.cleans_up) {
      for (const workflow::OldOutput& output : outputs_to_go(record, *run, catalog, options)) {
        lines.push_back(record.id + " " + fate_of(output, options));
      }
    }
  }

  for (const std::string& line : lines) {
    print_message(line);
  }
  return rows;
}

// The root comes first. Of what depends on it, what an operator or a hook has set aside stays so.
std::vector<store::Record> runs_to_rerun(store::Store& store, const store::Record& root,
                                         const Options& options) {
  const store::Transaction reading(store, store::Store::Access::Read);
  scheduler::PlanCatalog catalog(store);

  const std::optional<plan::Run> run = catalog.run_of(root);
  if (!run) {
    throw Failure(fmt::format("nothing would run {}, since {}; nothing was changed", root.id,
                              scheduler::describe_orphan(catalog, root)));
  }
  if (!options.downstream) {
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

Exit rerun(const Options& options) {
  const auto store = open_existing_store(options);
  const store::Record root = find_subject(*store, options);

  if (options.resumes && (root.progress.state == store::State::Succeeded ||
                          store::current_steps(*store, root).empty())) {
    throw Failure(root.id +
                  " has no unfinished workflow to resume\nhelp: without --resume it starts afresh");
  }

  const std::vector<store::Record> records = runs_to_rerun(*store, root, options);

  // A run that is resumed keeps what its finished steps have written.
  const std::set<store::RowId> with_outputs =
      announce_cleanups(*store, std::span(records).subspan(options.resumes ? 1 : 0), options);

  if (!options.is_dry_run) {
    change_runs(options, *store, records, [&](const store::Record& run) {
      if (options.resumes && run.row == root.row) {
        return resumed(*store, run);
      }
      if (with_outputs.contains(run.row)) {
        workflow::request_cleanup(*store, run, cleanup_for(options));
        return store::restarted(run.progress);
      }
      return started_afresh(*store, run);
    });
  }

  time::DateRange dates{root.date, root.date};
  for (const store::Record& record : records) {
    print_data(record.id + "\n");
    dates = {std::min(dates.first, record.date), std::max(dates.last, record.date)};
  }

  const std::string count = counted(std::ssize(records), "run");
  if (options.is_dry_run) {
    print_message(count + " would be set back to waiting");
  } else {
    print_message(
        fmt::format("{} set back to waiting, for the next `tick` or `pwc-run run PLAN {}{}`", count,
                    time::format_date(dates.first),
                    dates.size() == 1 ? "" : "," + time::format_date(dates.last)));
  }
  return Exit::Fine;
}

Exit mark(const Options& options) {
  const auto store = open_existing_store(options);
  const store::Record record = find_subject(*store, options);

  change_runs(options, *store, {record}, [&](const store::Record& run) {
    store::Progress marked = started_afresh(*store, run);
    marked.state = options.state;

    if (options.state != store::State::Waiting) {
      marked.finished = store::wall_time();
      marked.note = "marked by an operator";
    }
    return marked;
  });

  print_message(fmt::format("{}: {} -> {}", record.id, store::name_of(record.progress.state),
                            store::name_of(options.state)));
  return Exit::Fine;
}

Exit delete_runs(const Options& options) {
  const auto store = open_existing_store(options);

  std::vector<store::Record> records;
  std::string report;
  for (const std::string& id : options.jobs) {
    std::optional<store::Record> record = store->find(id, options.dates.value_or(store::all_dates));
    report += id + (record ? " is deleted\n" : " does not exist\n");

    if (record) {
      require_not_running(options, *store, *record);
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

  print_data(report);
  return Exit::Fine;
}

}  // namespace pwc::run_cli
