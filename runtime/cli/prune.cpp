#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/subject.h"
#include "runtime/process/prune_files.h"

namespace pwc::run_cli {
namespace {

// The first date that `tick` may have runs of still to register. It passes over pruned dates.
plan::Day first_open_date(store::Store& store, plan::Day last_date) {
  std::string job;
  store.for_each({last_date, last_date}, [&](const store::Record& record) { job = record.job; });

  const plan::Plan plan = scheduler::stored_plan(store, job);
  return plan.zone.day_at(store::to_instant(store::wall_time()) - plan.lag);
}

}  // namespace

Exit prune(const Options& options) {
  if (!options.before && !options.keep_days) {
    throw Failure("say what to keep, with --before DATE or --keep-days N");
  }

  const auto store = open_existing_store(options, store::Purpose::Prune);
  const std::optional<plan::Day> last_date = store->last_date();
  if (!last_date) {
    print_message("the store has no runs");
    return Exit::Fine;
  }

  const plan::Day open = first_open_date(*store, *last_date);
  const plan::Day before = std::min(
      open,
      options.before.value_or(std::min(*last_date, open) - options.keep_days.value_or(0) + 1));

  const std::vector<store::Record> running = store->running();
  const std::size_t removed =
      process::prune_files(options.store, *store, before, [&](store::RowId row) {
        return std::ranges::find(running, row, &store::Record::row) == running.end();
      });
  std::int64_t records = 0;

  // A date at a time, so that a runtime at work is never locked out for long.
  for (auto date = store->next_date(store::all_dates.first);
       !options.logs_only && date && *date < before; date = store->next_date(*date + 1)) {
    store::Transaction transaction(*store);
    records += store->prune(*date + 1);
    transaction.commit();
  }

  print_message(fmt::format("removed {} and {} from before {}", counted(records, "record"),
                            counted(static_cast<std::int64_t>(removed), "file"),
                            plan::format_date(before)));
  return Exit::Fine;
}

}  // namespace pwc::run_cli
