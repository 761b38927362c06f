// These commands change the store and run nothing: `rerun`, `mark`, `delete` and `prune`.

#include "runtime/operations/repairs.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/changed_rows.h"
#include "runtime/cli/commands.h"
#include "runtime/cli/errors.h"
#include "runtime/cli/output.h"
#include "runtime/operations/times.h"
#include "runtime/report/change_wording.h"

namespace pwc::run_cli {
namespace {

std::string fate_of(const workflow::OldOutput& output, const Options& options) {
  if (!output.why_it_stays.empty()) {
    return fmt::format("keeps {}: {}", output.uri, output.why_it_stays);
  }
  return fmt::format("{} remove {}", options.is_dry_run ? "would" : "will", output.uri);
}

void print_remarks(const operations::Repair& repair, const Options& options) {
  for (const auto& [omission, count] : repair.omitted) {
    print_message(fmt::format("note: left alone: {}, {}",
                              counted(static_cast<std::int64_t>(count), "run"),
                              report::reason_for(omission, options.mark.state)));
  }

  if (repair.paused > 0) {
    print_message(fmt::format("note: paused, and so not to start before `pwc-run resume`: {}",
                              counted(static_cast<std::int64_t>(repair.paused), "run")));
  }
  if (repair.running > 0) {
    print_message("warning: " + report::describe_running(repair.running));
  }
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

  std::string summary = report::describe_rerun(repair, request);
  if (repair.runs.empty() && repair.is_old_plan_deployed) {
    summary += "\nhelp: deploy the new one first, with `tick` or `register`";
  } else if (!repair.runs.empty() && !options.is_dry_run) {
    const auto [first, last] = std::ranges::minmax_element(repair.runs, {}, &store::Record::date);
    summary += fmt::format(", for the next `tick` or `pwc-run run PLAN {}`",
                           operations::format_range({first->date, last->date}));
  }

  print_message(summary);
  print_remarks(repair, options);
  return Exit::Fine;
}

Exit mark(const Options& options) {
  const store::State state = options.mark.state;
  const operations::MarkRequest request{options.runs(), state, options.is_dry_run};
  const operations::Repair repair = operations::mark(options.context, request);

  const bool is_one = options.jobs.size() == 1 && repair.runs.size() == 1 && !options.is_dry_run;
  if (!is_one || options.is_jsonl()) {
    print_changed_runs(repair.runs, state, options);
  }

  if (is_one) {
    const store::Record& run = repair.runs.front();
    print_message(fmt::format("{}: {} -> {}", run.id, store::name_of(run.progress.state),
                              store::name_of(state)));
  } else {
    print_message(report::describe_mark(repair, request));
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
  print_message(report::describe_pruning(operations::prune(options.context, options.pruning),
                                         /*is_dry_run=*/false));
  return Exit::Fine;
}

}  // namespace pwc::run_cli
