#include "runtime/report/change_wording.h"

#include <fmt/core.h>

#include "runtime/report/wording.h"
#include "runtime/scheduler/deployment.h"
#include "runtime/support/first_few.h"
#include "runtime/support/prose.h"

namespace pwc::report {
namespace {

std::string counted_runs(std::size_t runs) {
  return support::counted(static_cast<std::int64_t>(runs), "run");
}

const char* would_be(bool is_dry_run) {
  return is_dry_run ? "would be " : "";
}

}  // namespace

support::Json changed_row(const store::Record& run, std::optional<store::State> state) {
  support::Json::object_t row{{"id", run.id},
                              {"state", store::name_of(state.value_or(run.progress.state))},
                              {"job", run.job},
                              {"date", time::format_date(run.date)}};
  if (state) {
    row["previous_state"] = store::name_of(run.progress.state);
  }
  return row;
}

std::string reason_for(operations::Omission omission, store::State state) {
  using enum operations::Omission;

  switch (omission) {
    case SetAside:
      return "set aside as suspended, skipped or discarded; naming its id reruns one";
    case Orphan:
      return "no longer in the project";
    case NothingToResume:
      return "with no unfinished workflow to resume";
    case HasRunSinceDeploy:
      return "run with the new commands already";
    case CommandsUnknown:
      return "with no record of the commands of the last attempt";
    case HasThatState:
      return fmt::format("{} already", store::name_of(state));
  }
  return "";
}

std::string describe_running(std::size_t runs) {
  return fmt::format("{} of them {} running, so that would be refused for now", runs,
                     runs == 1 ? "is" : "are");
}

std::string describe_rerun(const operations::Repair& repair,
                           const operations::RerunRequest& request) {
  if (!repair.runs.empty()) {
    return fmt::format("{} {}set back to waiting", counted_runs(repair.runs.size()),
                       would_be(request.is_dry_run));
  }
  if (!request.compares_commands()) {
    return "no run to set back fits the selection";
  }
  return repair.is_old_plan_deployed ? "that plan is still the store's, so no commands differ"
                                     : "no run of the selection is left with the old commands";
}

std::string describe_mark(const operations::Repair& repair,
                          const operations::MarkRequest& request) {
  if (repair.runs.empty()) {
    return "no run to mark fits the selection";
  }
  return fmt::format("{} {}marked as {}", counted_runs(repair.runs.size()),
                     would_be(request.is_dry_run), store::name_of(request.state));
}

std::string describe_pause(const operations::PauseResult& result,
                           const operations::PauseRequest& request) {
  std::string text =
      fmt::format("{} {}{}", support::counted(std::ssize(result.changed), "job"),
                  would_be(request.is_dry_run), request.pauses ? "paused" : "resumed");
  if (result.waiting > 0) {
    text += ", with " + support::counted(static_cast<std::int64_t>(result.waiting), "waiting run");
  }
  if (!result.unchanged.empty()) {
    text += fmt::format("; {} more {} {}", result.unchanged.size(),
                        result.unchanged.size() == 1 ? "was" : "were",
                        request.pauses ? "paused already" : "not paused");
  }
  return text;
}

std::string describe_registration(const scheduler::Registration& registration,
                                  const scheduler::RegistrationOptions& options, bool is_dry_run) {
  const std::string added = counted_runs(registration.added);
  std::string text = is_dry_run ? added + " would be registered" : "registered " + added;

  if (registration.known > 0 && options.known == scheduler::RegistrationOptions::Known::Reset) {
    text += fmt::format("; {} more {}registered again", registration.known, would_be(is_dry_run));
  } else if (registration.known > 0) {
    text += fmt::format("; {} more {} their states", registration.known,
                        is_dry_run ? "would keep" : "kept");
  }

  if (options.restarts_downstream) {
    text += fmt::format("; {} downstream {}set back to waiting", registration.restarted_downstream,
                        would_be(is_dry_run));
  }
  return text;
}

std::string describe_pruning(const std::optional<operations::Pruned>& pruned, bool is_dry_run) {
  if (!pruned) {
    return "the store has no runs to prune";
  }
  return fmt::format("{} {} and {} from before {}", is_dry_run ? "would remove" : "removed",
                     support::counted(pruned->records, "record"),
                     support::counted(pruned->files, "file"), time::format_date(pruned->before));
}

std::vector<std::string> describe_stop(const operations::StopResult& result, bool is_dry_run) {
  if (result.runs.empty()) {
    return {"no run of the selection is running, or waits for a retry"};
  }
  if (is_dry_run) {
    return {counted_runs(result.runs.size()) + " would be stopped"};
  }

  std::vector<std::string> lines;
  std::vector<std::string> stopped;
  std::vector<std::string> stopping;

  for (const store::Record& run : result.runs) {
    const store::Progress& progress = run.progress;

    if (progress.was_stopped()) {
      stopped.push_back(run.id);
    } else if (operations::is_ending(run)) {
      stopping.push_back(run.id + (progress.host.empty() ? "" : " on " + progress.host));
    } else {
      lines.push_back(fmt::format("note: {} was not stopped, since it had ended; it {}", run.id,
                                  describe_state(progress.state, "")));
    }
  }

  if (!stopped.empty()) {
    lines.push_back(fmt::format("{} stopped, and now failed: {}", counted_runs(stopped.size()),
                                support::first_few(stopped)));
  }
  if (!stopping.empty()) {
    lines.push_back(fmt::format("{} asked to stop, and still running: {}",
                                counted_runs(stopping.size()), support::first_few(stopping)));
  }
  return lines;
}

std::vector<std::string> describe_provision(const operations::ProvideResult& result,
                                            const operations::ProvideRequest& request) {
  const bool are_several = result.changed.size() + result.unchanged.size() > 1;
  std::vector<std::string> lines;

  const auto add = [&](const std::vector<store::ProjectRecord>& projects, std::string_view fate) {
    for (const store::ProjectRecord& project : projects) {
      lines.push_back(
          fmt::format("`{}` {}{}", request.product, fate,
                      are_several ? " for " + scheduler::describe_project(project) : ""));
    }
  };
  add(result.changed, fmt::format("{} {}", request.is_dry_run ? "would be" : "is",
                                  request.undoes ? "taken back" : "provided"));
  add(result.unchanged, request.undoes ? "was not provided" : "was provided already");

  if (!request.undoes && !result.timed_out.empty()) {
    lines.push_back("note: it comes too late for what has timed out: " +
                    support::first_few(result.timed_out));
  } else if (!request.undoes && result.consumers.empty()) {
    lines.emplace_back("note: no waiting run needs it so far");
  }
  if (request.undoes && !result.changed.empty()) {
    lines.emplace_back("note: runs that have started with it are left as they are");
  }
  return lines;
}

}  // namespace pwc::report
