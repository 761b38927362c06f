// These commands change the store and run nothing: `rerun`, `mark`, `delete` and `prune`.

#include "runtime/operations/repairs.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"

namespace pwc::run_cli {
namespace {

std::string fate_of(const workflow::OldOutput& output, const Options& options) {
  if (!output.why_it_stays.empty()) {
    return fmt::format("keeps {}: {}", output.uri, output.why_it_stays);
  }
  return fmt::format("{} remove {}", options.is_dry_run ? "would" : "will", output.uri);
}

}  // namespace

Exit rerun(const Options& options) {
  const operations::RerunRequest request{.run = options.run_name(),
                                         .downstream = options.downstream,
                                         .resumes = options.resumes,
                                         .cleanup = options.cleanup,
                                         .is_dry_run = options.is_dry_run};
  const std::vector<store::Record> records =
      operations::rerun(options.context, request, [&](const operations::RunOutput& old) {
        print_message(old.run + " " + fate_of(old.output, options));
      });

  time::DateRange dates{records.front().date, records.front().date};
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
                    time::format_date(dates.first),
                    dates.size() == 1 ? "" : "," + time::format_date(dates.last)));
  }
  return Exit::Fine;
}

Exit mark(const Options& options) {
  const store::Record before = operations::mark(options.context, options.run_name(), options.state);

  print_message(fmt::format("{}: {} -> {}", before.id, store::name_of(before.progress.state),
                            store::name_of(options.state)));
  return Exit::Fine;
}

Exit delete_runs(const Options& options) {
  for (const auto& [id, has_existed] :
       operations::delete_runs(options.context, options.run_names())) {
    print_data(id + (has_existed ? " is deleted\n" : " does not exist\n"));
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
