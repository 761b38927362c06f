// These commands hold work back, or let it go: `stop`, `pause`, `resume` and `provide`.

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/changed_rows.h"
#include "runtime/cli/commands.h"
#include "runtime/cli/errors.h"
#include "runtime/cli/output.h"
#include "runtime/report/change_wording.h"
#include "runtime/report/json_values.h"
#include "runtime/report/wording.h"
#include "runtime/support/first_few.h"

namespace pwc::run_cli {
namespace {

void print_left_alone(const std::vector<store::Record>& runs, const Options& options) {
  bool is_any_waiting = false;

  for (const store::Record& run : runs) {
    is_any_waiting = is_any_waiting || run.progress.state == store::State::Waiting;
    if (!options.jobs.empty()) {
      print_message(fmt::format("note: left alone: {}, which {}", run.id,
                                report::describe_state(run.progress.state, "")));
    }
  }

  if (options.jobs.empty() && !runs.empty()) {
    print_message(fmt::format("note: left alone: {}, waiting and not under way",
                              counted(std::ssize(runs), "run")));
  }
  if (is_any_waiting) {
    print_message("help: `pause` or `mark suspended` keeps a run from starting");
  }
}

Exit set_paused(const Options& options, bool pauses) {
  const operations::PauseRequest request{options.filter, pauses, options.is_dry_run};
  const operations::PauseResult result = operations::set_paused(options.context, request);

  if (options.is_jsonl()) {
    for (const std::string& job : result.changed) {
      print_row(report::Json::object_t{{"job", job}, {"paused", pauses}});
    }
  } else {
    print_names(result.changed, options);
  }

  print_message(report::describe_pause(result, request));
  if (pauses && result.running > 0) {
    print_message(fmt::format("note: left to go on: {}; `pwc-run stop` ends one",
                              counted(static_cast<std::int64_t>(result.running), "running run")));
  }
  return Exit::Fine;
}

}  // namespace

Exit stop(const Options& options) {
  const operations::StopResult result = operations::stop(
      options.context, {options.runs(), options.stop.patience, options.is_dry_run});
  if (options.is_dry_run || options.is_jsonl()) {
    print_changed_runs(result.runs, std::nullopt, options);
  }

  std::ranges::for_each(report::describe_stop(result, options.is_dry_run), print_message);
  print_left_alone(result.left_alone, options);

  const bool is_done =
      options.is_dry_run || std::ranges::none_of(result.runs, operations::is_ending);
  return is_done || options.stop.patience == store::Duration() ? Exit::Fine : Exit::NotSucceeded;
}

Exit pause_jobs(const Options& options) {
  return set_paused(options, /*pauses=*/true);
}

Exit resume_jobs(const Options& options) {
  return set_paused(options, /*pauses=*/false);
}

Exit provide(const Options& options) {
  const operations::ProvideRequest& request = options.provide;
  const operations::ProvideResult result = operations::provide(options.context, request);

  std::ranges::for_each(report::describe_provision(result, request), print_message);

  std::vector<std::string> consumers;
  for (const store::Record& run : result.consumers) {
    consumers.push_back(run.id);
  }
  if (!consumers.empty()) {
    print_message("needed by " + support::first_few(consumers));
  }

  if (!request.undoes && !result.timed_out.empty()) {
    print_message("help: `pwc-run rerun` with `--downstream` lets such a run wait again");
  }
  if (!result.similar.empty() && (!request.undoes || result.changed.empty())) {
    print_message("help: " + did_you_mean(result.similar) + " `--undo` takes a product back");
  }
  return Exit::Fine;
}

}  // namespace pwc::run_cli
