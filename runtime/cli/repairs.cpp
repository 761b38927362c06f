// These commands change the store and run nothing: `rerun`, `mark`, `delete` and `prune`.

#include "runtime/operations/repairs.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/changed_rows.h"
#include "runtime/cli/commands.h"
#include "runtime/cli/errors.h"
#include "runtime/cli/output.h"
#include "runtime/operations/times.h"

namespace pwc::run_cli {
namespace {

std::string fate_of(const workflow::OldOutput& output, const Options& options) {
  if (!output.why_it_stays.empty()) {
    return fmt::format("keeps {}: {}", output.uri, output.why_it_stays);
  }
  return fmt::format("{} remove {}", options.is_dry_run ? "would" : "will", output.uri);
}

std::string reason_for(operations::Omission omission, const Options& options) {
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
    case HasThatState:
      return fmt::format("{} already", store::name_of(options.mark.state));
  }
  return "";
}

void print_remarks(const operations::Repair& repair, const Options& options) {
  for (const auto& [omission, count] : repair.omitted) {
    print_message(fmt::format("note: left alone: {}, {}",
                              counted(static_cast<std::int64_t>(count), "run"),
                              reason_for(omission, options)));
  }

  if (repair.paused > 0) {
    print_message(fmt::format("note: paused, and so not to start before `pwc-run resume`: {}",
                              counted(static_cast<std::int64_t>(repair.paused), "run")));
  }
  if (repair.running > 0) {
    print_message(fmt::format("warning: {} of them {} running, so that would be refused for now",
                              repair.running, repair.running == 1 ? "is" : "are"));
  }
}

std::string describe_no_rerun(const operations::Repair& repair, const Options& options) {
  if (options.rerun.old_plan.empty()) {
    return "no run to set back fits the selection";
  }
  return repair.is_old_plan_deployed
             ? "that plan is still the store's, so no commands differ\nhelp: deploy the new one "
               "first, with `tick` or `register`"
             : "no run of the selection is left with the old commands";
}

}  // namespace

Exit rerun(const Options& options) {
  operations::RerunRequest request = options.rerun;
  request.runs = options.runs();
  request.is_dry_run = options.is_dry_run;

  const operations::Repair repair =
      operations::rerun(options.context, request, [&](const operations::RunOutput& old) {
        print_message(old.run + " " + fate_of(old.output, options));
      });
  print_changed_runs(repair.runs, store::State::Waiting, options);

  const std::string count = counted(std::ssize(repair.runs), "run");
  if (repair.runs.empty()) {
    print_message(describe_no_rerun(repair, options));
  } else if (options.is_dry_run) {
    print_message(count + " would be set back to waiting");
  } else {
    const auto [first, last] = std::ranges::minmax_element(repair.runs, {}, &store::Record::date);
    print_message(
        fmt::format("{} set back to waiting, for the next `tick` or `pwc-run run PLAN {}`", count,
                    operations::format_range({first->date, last->date})));
  }

  print_remarks(repair, options);
  return Exit::Fine;
}

Exit mark(const Options& options) {
  const store::State state = options.mark.state;
  const operations::Repair repair =
      operations::mark(options.context, {options.runs(), state, options.is_dry_run});

  const bool is_one = options.jobs.size() == 1 && repair.runs.size() == 1 && !options.is_dry_run;
  if (!is_one || options.is_jsonl()) {
    print_changed_runs(repair.runs, state, options);
  }

  if (is_one) {
    const store::Record& run = repair.runs.front();
    print_message(fmt::format("{}: {} -> {}", run.id, store::name_of(run.progress.state),
                              store::name_of(state)));
  } else if (repair.runs.empty()) {
    print_message("no run to mark fits the selection");
  } else {
    print_message(fmt::format("{} {}marked as {}", counted(std::ssize(repair.runs), "run"),
                              options.is_dry_run ? "would be " : "", store::name_of(state)));
  }

  print_remarks(repair, options);
  return Exit::Fine;
}

Exit delete_runs(const Options& options) {
  for (const auto& [id, has_existed, similar] :
       operations::delete_runs(options.context, options.run_names())) {
    print_data(id + (has_existed ? " is deleted\n" : " does not exist\n"));
    if (!similar.empty()) {
      print_message("help: " + did_you_mean(similar));
    }
  }
  return Exit::Fine;
}

Exit prune(const Options& options) {
  if (const auto pruned = operations::prune(options.context, options.pruning)) {
    print_message(fmt::format("removed {} and {} from before {}",
                              counted(pruned->records, "record"), counted(pruned->files, "file"),
                              time::format_date(pruned->before)));
  } else {
    print_message("the store has no runs to prune");
  }
  return Exit::Fine;
}

}  // namespace pwc::run_cli
