// These commands register runs: `run`, `register` and `tick`.

#include "runtime/operations/run.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/progress.h"
#include "runtime/operations/dry_run.h"
#include "runtime/operations/tick.h"
#include "runtime/report/change_wording.h"
#include "runtime/report/wording.h"

namespace pwc::run_cli {
namespace {

void print_planned_run(const operations::PlannedRun& run) {
  print_data(run.id);
  print_raw("\n");

  for (const std::string& path : run.awaited_paths) {
    print_data("  # looks for " + path + "\n");
  }
  for (const std::string& product : run.awaited_products) {
    print_data("  # waits for " + product + " to be provided\n");
  }
  for (const std::string& pool : run.pools) {
    print_data("  # takes a place in the pool " + pool + "\n");
  }
  for (const std::string& command : run.commands) {
    print_data(indented(command, "  "));
  }
}

Exit dry_run(const Options& options) {
  const auto print_assumptions = [](const operations::Assumptions& assumptions) {
    std::ranges::for_each(report::messages_on(assumptions), print_message);
  };
  const operations::DryRun result =
      operations::dry_run(options.context, options.selection(), options.is_isolated,
                          print_assumptions, print_planned_run);

  const std::int64_t left = result.could_not_start;
  std::ranges::for_each(report::messages_on(result.waits, options.store_option), print_message);
  print_message(fmt::format("{} of {} would start{}", result.would_start,
                            counted(result.selected, "run"),
                            left == 0 ? "" : fmt::format(", and {} could not", left)));
  return Exit::Fine;
}

void print_unfinished(const Options& options, const operations::RunResult& result) {
  if (result.dropped_runs > 0 && !result.was_interrupted) {
    print_message("note: left out, since deleted or no longer in the project: " +
                  counted(result.dropped_runs, "run"));
  }
  if (result.is_crowded_out) {
    print_message("note: other ticks have all the slots (-j), and take on the runs that can start");
  }
  std::ranges::for_each(report::messages_on(result.waits, options.store_option), print_message);
}

void print_failures(const std::vector<store::Record>& failures) {
  constexpr std::size_t max_shown = 3;

  for (std::size_t index = 0; index < std::min(failures.size(), max_shown); ++index) {
    print_message(failures[index].id + " " + report::describe_state(failures[index].progress));
  }
  if (failures.size() > max_shown) {
    print_message(fmt::format("and {} more; see `pwc-run status`", failures.size() - max_shown));
  }
}

}  // namespace

Exit run(const Options& options) {
  if (options.is_dry_run) {
    return dry_run(options);
  }

  const operations::RunRequest request{.selection = options.selection(),
                                       .settings = options.settings,
                                       .waits = !options.no_wait,
                                       .applies_hooks = !options.no_hooks,
                                       .is_isolated = options.is_isolated};
  ProgressPrinter printer(ProgressPrinter::Style::Counts, options.shows_output);
  const operations::RunResult result = operations::run(options.context, request, printer);
  printer.clear_line();

  const scheduler::Tally& tally = result.tally;
  print_unfinished(options, result);
  print_message(report::format_tally(tally));

  const bool is_complete =
      tally[store::State::Succeeded] + tally[store::State::Skipped] == tally.total();
  return is_complete && result.dropped_runs == 0 ? Exit::Fine : Exit::NotSucceeded;
}

Exit register_runs(const Options& options) {
  if (options.is_dry_run) {
    std::int64_t count = 0;
    operations::list_planned_runs(options.selection(), [&](const std::string& id) {
      print_data(id + "\n");
      ++count;
    });
    print_message(counted(count, "run") + " would be registered");
    return Exit::Fine;
  }

  const scheduler::Registration done =
      operations::register_runs(options.context, options.selection(), options.registration);
  std::ranges::for_each(report::messages_on(done), print_message);
  print_message(report::describe_registration(done, options.registration, /*is_dry_run=*/false));
  return Exit::Fine;
}

Exit tick(const Options& options) {
  const operations::TickRequest request{.plan = {options.plan, options.since, options.trusts_clock},
                                        .settings = options.settings,
                                        .now = options.now,
                                        .only = options.only,
                                        .keeps_up = options.keeps_up,
                                        .lists_failures = options.reports_failures};
  ProgressPrinter printer(ProgressPrinter::Style::Counts, options.shows_output);
  const operations::TickResult result = operations::tick(options.context, request, printer);
  printer.clear_line();

  print_unfinished(options, result.run);
  if (result.run.tally.total() > 0) {
    print_message(report::format_tally(result.run.tally));
  }
  print_failures(result.failures);
  if (result.expiry) {
    print_message("error: " + report::describe_expiry(*result.expiry));
  }

  const bool has_trouble = result.run.saw_trouble || result.run.was_interrupted ||
                           result.was_plan_refused || !result.failures.empty() || result.expiry;
  return has_trouble ? Exit::NotSucceeded : Exit::Fine;
}

}  // namespace pwc::run_cli
