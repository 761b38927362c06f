// The commands by which an operator sets states: `rerun`, `mark` and `delete`.

#include <thread>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/subject.h"
#include "runtime/process/sweep.h"
#include "runtime/scheduler/downstream.h"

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

  process::Sweep sweep(std::nullopt, process::JobFiles(store::files_of(options.store)).log(record));
  if (store.has_leases()) {
    sweep.ignore_lock();
  }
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

// Each failed step gets one more try. The workflow itself sees that what follows it is run again.
store::Progress resumed(store::Store& store, const store::Record& run) {
  for (store::StepRecord& step : store::current_steps(store, run)) {
    if (step.state == store::State::Failed) {
      store.save_step(run.row, {.path = step.path,
                                .state = store::State::Waiting,
                                .attempt = step.attempt,
                                .failures = step.failures,
                                .data = std::move(step.data)});
    }
  }

  store::Progress progress = store::restarted(run.progress);
  progress.first_attempt = run.progress.first_attempt;
  return progress;
}

// What an operator or a hook has set aside stays so.
std::vector<store::Record> dependents_to_rerun(store::Store& store, const store::Record& root) {
  const store::Transaction reading(store, store::Store::Access::Read);
  scheduler::Catalog catalog(store);

  const std::optional<plan::Run> run = catalog.run_of(root);
  if (!run) {
    throw Failure(root.id + " is no longer in the plan, so what depends on it is not known");
  }

  std::vector<store::Record> records = scheduler::downstream_of({&*run, 1}, catalog, store);
  std::erase_if(records, [](const store::Record& record) {
    using enum store::State;
    const store::State state = record.progress.state;
    return state == Suspended || state == Discarded || state == Skipped;
  });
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

  std::vector<store::Record> records;
  if (options.downstream) {
    records = dependents_to_rerun(*store, root);
  }
  records.insert(records.begin(), root);

  if (!options.is_dry_run) {
    change_runs(options, *store, records, [&](const store::Record& run) {
      return options.resumes && run.row == root.row ? resumed(*store, run)
                                                    : store::restarted(run.progress);
    });
  }

  plan::DateRange dates{root.date, root.date};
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
                    plan::format_date(dates.first),
                    dates.size() == 1 ? "" : "," + plan::format_date(dates.last)));
  }
  return Exit::Fine;
}

Exit mark(const Options& options) {
  const auto store = open_existing_store(options);
  const store::Record record = find_subject(*store, options);

  change_runs(options, *store, {record}, [&](const store::Record& run) {
    store::Progress marked = store::restarted(run.progress);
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
    store->remove(record.row);
  }
  transaction.commit();
  store->sync();

  print_data(report);
  return Exit::Fine;
}

}  // namespace pwc::run_cli
