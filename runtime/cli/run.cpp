// The commands that take a plan and dates: `run` and `register`.

#include <fmt/core.h>

#include "runtime/cli/chosen_runs.h"
#include "runtime/cli/commands.h"
#include "runtime/cli/dry_run.h"
#include "runtime/cli/notes.h"
#include "runtime/cli/output.h"
#include "runtime/cli/session.h"
#include "runtime/cli/short_life.h"
#include "runtime/cli/system_clock.h"
#include "runtime/plan/plan_file.h"
#include "runtime/scheduler/registrar.h"

namespace pwc::run_cli {
namespace {

void warn_if_pruned(store::Store& store, plan::DateRange dates) {
  const std::optional<plan::Day> kept = store.pruned_before();
  if (kept && dates.first < *kept) {
    print_message(
        fmt::format("warning: successes before {} were pruned, so those runs count as new",
                    plan::format_date(*kept)));
  }
}

std::string describe(const scheduler::Registration& done, std::size_t runs,
                     const scheduler::Terms& terms) {
  std::string text = "registered " + counted(static_cast<std::int64_t>(done.added), "run");

  if (done.added < runs) {
    const bool are_reset = terms.known == scheduler::Terms::Known::Reset;
    text += fmt::format("; {} more {}", runs - done.added,
                        are_reset ? "registered again" : "kept their states");
  }
  if (terms.restarts_downstream) {
    text += fmt::format("; {} downstream set back to waiting", done.restarted_downstream);
  }
  return text;
}

}  // namespace

Exit run(const Options& options) {
  if (options.is_dry_run) {
    prepare_heap_for_short_life();
  }

  const plan::PlanFile file = plan::read_plan_file(options.plan);
  const plan::DateRange dates = options.dates.value_or(plan::DateRange());
  scheduler::Catalog catalog(file.plan);

  const std::vector<plan::Run> runs = choose_runs(options, file.plan, dates);
  if (runs.empty()) {
    return Exit::Fine;
  }
  if (options.is_dry_run) {
    dry_run(options, catalog, runs, dates.first);
  }

  const auto store = store::open(options.store);
  warn_if_pruned(*store, dates);
  scheduler::Registrar(file.plan, file.bytes, *store).enter_or_restart(runs, dates.first);

  SystemClock clock;
  scheduler::History history(store.get(), dates.first);
  scheduler::Graph graph(catalog, history, options.is_isolated);
  const scheduler::Policy policy{
      .waits = !options.no_wait, .poll = options.poll, .applies_hooks = !options.no_hooks};
  const auto [tally, saw_trouble, was_interrupted] =
      run_session(options, policy, clock, *store, file.plan, graph, runs);

  if (!was_interrupted) {
    print_waits(graph, policy.timing, clock.now());
  }
  print_message(format_tally(tally));

  const bool is_complete =
      tally[store::State::Succeeded] + tally[store::State::Skipped] == tally.total();
  return is_complete ? Exit::Fine : Exit::NotSucceeded;
}

Exit register_runs(const Options& options) {
  const plan::PlanFile file = plan::read_plan_file(options.plan);
  const plan::DateRange dates = options.dates.value_or(plan::DateRange());

  const std::vector<plan::Run> runs = choose_runs(options, file.plan, dates);
  if (runs.empty()) {
    return Exit::Fine;
  }

  if (options.is_dry_run) {
    const scheduler::Catalog catalog(file.plan);
    for (const plan::Run& run : runs) {
      print_data(catalog.id(run) + "\n");
    }
    print_message(counted(std::ssize(runs), "run") + " would be registered");
    return Exit::Fine;
  }

  scheduler::Terms terms = options.terms;
  terms.is_partial = !options.filter.empty();

  const auto store = store::open(options.store);
  warn_if_pruned(*store, dates);
  const scheduler::Registration done =
      scheduler::Registrar(file.plan, file.bytes, *store).enter(runs, dates.first, terms);
  store->sync();

  print_message(describe(done, runs.size(), terms));
  return Exit::Fine;
}

}  // namespace pwc::run_cli
