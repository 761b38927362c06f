// These commands hold work back, or let it go: `stop`, `pause`, `resume` and `provide`.

#include <fmt/core.h>

#include "runtime/cli/changed_rows.h"
#include "runtime/cli/commands.h"
#include "runtime/cli/errors.h"
#include "runtime/cli/json_rows.h"
#include "runtime/cli/output.h"
#include "runtime/cli/wording.h"
#include "runtime/operations/pauses.h"
#include "runtime/scheduler/deployment.h"
#include "runtime/support/first_few.h"

namespace pwc::run_cli {
namespace {

void print_left_alone(const std::vector<store::Record>& runs, const Options& options) {
  bool is_any_waiting = false;

  for (const store::Record& run : runs) {
    is_any_waiting = is_any_waiting || run.progress.state == store::State::Waiting;
    if (!options.jobs.empty()) {
      print_message(fmt::format("note: left alone: {}, which {}", run.id,
                                describe_state(run.progress.state, "")));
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

// The result says whether every run is over.
bool print_ends(const std::vector<store::Record>& runs) {
  std::vector<std::string> stopped;
  std::vector<std::string> stopping;

  for (const store::Record& run : runs) {
    const store::Progress& progress = run.progress;

    if (progress.was_stopped()) {
      stopped.push_back(run.id);
    } else if (progress.state == store::State::Running && progress.is_stopping) {
      stopping.push_back(run.id + (progress.host.empty() ? "" : " on " + progress.host));
    } else {
      print_message(fmt::format("note: {} was not stopped, since it had ended; it {}", run.id,
                                describe_state(progress.state, "")));
    }
  }

  if (!stopped.empty()) {
    print_message(fmt::format("{} stopped, and now failed: {}", counted(std::ssize(stopped), "run"),
                              support::first_few(stopped)));
  }
  if (!stopping.empty()) {
    print_message(fmt::format("{} asked to stop, and still running: {}",
                              counted(std::ssize(stopping), "run"), support::first_few(stopping)));
  }
  return stopping.empty();
}

std::string describe_pause(const operations::PauseResult& result, bool pauses, bool is_dry_run) {
  std::string text = fmt::format("{} {}{}", counted(std::ssize(result.changed), "job"),
                                 is_dry_run ? "would be " : "", pauses ? "paused" : "resumed");
  if (result.waiting > 0) {
    text += ", with " + counted(static_cast<std::int64_t>(result.waiting), "waiting run");
  }
  if (!result.unchanged.empty()) {
    text += fmt::format("; {} more {} {}", result.unchanged.size(),
                        result.unchanged.size() == 1 ? "was" : "were",
                        pauses ? "paused already" : "not paused");
  }
  return text;
}

Exit set_paused(const Options& options, bool pauses) {
  const operations::PauseResult result =
      operations::set_paused(options.context, {options.filter, pauses, options.is_dry_run});

  if (options.is_jsonl()) {
    for (const std::string& job : result.changed) {
      print_row(Json::object_t{{"job", job}, {"paused", pauses}});
    }
  } else {
    print_names(result.changed, options);
  }

  print_message(describe_pause(result, pauses, options.is_dry_run));
  if (pauses && result.running > 0) {
    print_message(fmt::format("note: left to go on: {}; `pwc-run stop` ends one",
                              counted(static_cast<std::int64_t>(result.running), "running run")));
  }
  return Exit::Fine;
}

void print_provisions(const std::string& text, const std::vector<store::ProjectRecord>& projects,
                      bool names_projects) {
  for (const store::ProjectRecord& project : projects) {
    print_message(text + (names_projects ? " for " + scheduler::describe_project(project) : ""));
  }
}

}  // namespace

Exit stop(const Options& options) {
  const operations::StopResult result = operations::stop(
      options.context, {options.runs(), options.stop.patience, options.is_dry_run});
  if (options.is_dry_run || options.is_jsonl()) {
    print_changed_runs(result.runs, std::nullopt, options);
  }

  bool is_done = true;
  if (result.runs.empty()) {
    print_message("no run of the selection is running, or waits for a retry");
  } else if (options.is_dry_run) {
    print_message(counted(std::ssize(result.runs), "run") + " would be stopped");
  } else {
    is_done = print_ends(result.runs);
  }

  print_left_alone(result.left_alone, options);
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

  const bool are_several = result.changed.size() + result.unchanged.size() > 1;
  const std::string product = "`" + request.product + "`";
  print_provisions(product + (request.undoes ? " is taken back" : " is provided"), result.changed,
                   are_several);
  print_provisions(product + (request.undoes ? " was not provided" : " was provided already"),
                   result.unchanged, are_several);

  if (!result.consumers.empty()) {
    print_message("needed by " + support::first_few(result.consumers));
  } else if (!request.undoes && result.timed_out.empty()) {
    print_message("note: no waiting run needs it so far");
  }

  if (!request.undoes && !result.timed_out.empty()) {
    print_message("note: it comes too late for what has timed out: " +
                  support::first_few(result.timed_out));
    print_message("help: `pwc-run rerun` with `--downstream` lets such a run wait again");
  }

  if (request.undoes && !result.changed.empty()) {
    print_message("note: runs that have started with it are left as they are");
  } else if (!result.similar.empty()) {
    print_message("help: " + did_you_mean(result.similar) + " `--undo` takes a product back");
  }
  return Exit::Fine;
}

}  // namespace pwc::run_cli
