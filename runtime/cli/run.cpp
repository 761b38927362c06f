// The commands that take a plan and dates: `run` and `register`.

#include <fmt/core.h>

#include "runtime/cli/chosen_runs.h"
#include "runtime/cli/commands.h"
#include "runtime/cli/dry_run.h"
#include "runtime/cli/loaded_plan.h"
#include "runtime/cli/notes.h"
#include "runtime/cli/output.h"
#include "runtime/cli/session.h"
#include "runtime/cli/short_life.h"
#include "runtime/cli/system_clock.h"
#include "runtime/scheduler/registrar.h"

namespace pwc::run_cli {
namespace {

void print_remarks(const scheduler::Registration& done) {
  print_notes(done.notes);

  if (done.pruned > 0) {
    print_message(fmt::format("warning: {} that had succeeded and been pruned now {} as new",
                              counted(static_cast<std::int64_t>(done.pruned), "run"),
                              done.pruned == 1 ? "counts" : "count"));
  }
}

std::string describe(const scheduler::Registration& done, std::size_t runs,
                     const scheduler::RegistrationOptions& terms) {
  std::string text = "registered " + counted(static_cast<std::int64_t>(done.added), "run");

  if (done.added < runs) {
    const bool are_reset = terms.known == scheduler::RegistrationOptions::Known::Reset;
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

  const LoadedPlan loaded(options);
  const scheduler::ChosenRuns choice = choose_runs(options, loaded.plan());
  if (choice.runs.empty()) {
    return Exit::Fine;
  }
  if (options.is_dry_run) {
    dry_run(options, loaded.version(), choice);
  }

  const auto store = store::open(options.store);
  print_remarks(scheduler::Registrar(loaded.version(), *store).enter_or_restart(choice));

  SystemClock clock;
  const scheduler::Policy policy{.waits = !options.no_wait,
                                 .poll = options.poll,
                                 .applies_hooks = !options.no_hooks,
                                 .is_isolated = options.is_isolated};
  const SessionResult result =
      run_session(options, policy, clock, *store, loaded.version(), choice.runs);

  const scheduler::Tally& tally = result.tally;
  print_message(format_tally(tally));

  const bool is_complete =
      tally[store::State::Succeeded] + tally[store::State::Skipped] == tally.total();
  return is_complete && !result.has_dropped_runs ? Exit::Fine : Exit::NotSucceeded;
}

Exit register_runs(const Options& options) {
  const LoadedPlan loaded(options);
  const scheduler::ChosenRuns choice = choose_runs(options, loaded.plan());
  if (choice.runs.empty()) {
    return Exit::Fine;
  }

  if (options.is_dry_run) {
    const scheduler::PlanCatalog catalog(loaded.plan());
    for (const plan::Run& run : choice.runs) {
      print_data(catalog.id(run) + "\n");
    }
    print_message(counted(std::ssize(choice.runs), "run") + " would be registered");
    return Exit::Fine;
  }

  const auto store = store::open(options.store);
  const scheduler::Registration done =
      scheduler::Registrar(loaded.version(), *store).enter(choice, options.terms);
  store->sync();

  print_remarks(done);
  print_message(describe(done, choice.runs.size(), options.terms));
  return Exit::Fine;
}

}  // namespace pwc::run_cli
