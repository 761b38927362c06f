#include "runtime/operations/status.h"

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/grid.h"
#include "runtime/cli/output.h"
#include "runtime/cli/summary.h"
#include "runtime/cli/table.h"
#include "runtime/report/status_rows.h"
#include "runtime/report/status_wording.h"
#include "runtime/report/wording.h"

namespace pwc::run_cli {
namespace {

std::string list_note(const operations::RunStatus& run) {
  std::string note = report::status_note(run);
  if (!run.miss) {
    return note;
  }
  return fmt::format("{}late: {}", note.empty() ? "" : note + "; ",
                     report::describe_miss(*run.miss, run.zone));
}

void print_list(const std::vector<operations::RunStatus>& runs) {
  Table table;

  for (const operations::RunStatus& run : runs) {
    const store::Progress& progress = run.record.progress;
    const bool is_timed =
        progress.started && progress.finished && progress.state != store::State::Waiting;

    table.add({run.record.id, fmt::format("{:<9}", store::name_of(progress.state)),
               duration_cell(is_timed ? std::optional(*progress.finished - *progress.started)
                                      : std::nullopt),
               run.nominal_time ? scheduler::format_time(*run.nominal_time, run.zone) : "",
               list_note(run)});
  }

  for (std::size_t index = 0; index < runs.size(); ++index) {
    print_data(table.line(index));
    print_data(report::format_steps(runs[index].steps, "  "));
  }
}

void print_details(const operations::Overview& overview) {
  const bool is_list = !overview.runs.empty();
  const bool has_runs = overview.tally.total() > 0;

  if (is_list) {
    print_list(overview.runs);
  } else if (has_runs) {
    print_grid(overview.grid);
  }

  for (const auto& [status, command] : overview.failures) {
    print_data(fmt::format("\n{} {}\n{}{}", status.record.id,
                           report::describe_state(status.record.progress),
                           is_list ? "" : report::format_steps(status.steps, "  "),
                           report::format_failure(command, "  ")));
  }

  print_pauses(overview.pauses);
  print_data(fmt::format("{}{}\n", has_runs || !overview.pauses.empty() ? "\n" : "",
                         report::format_tally(overview.tally)));
}

}  // namespace

Exit status(const Options& options) {
  operations::StatusRequest request = options.status;
  request.runs = options.runs();

  if (options.is_jsonl()) {
    operations::list_runs(options.context, request, [](const operations::RunRow& row) {
      print_row(report::status_row(row));
    });
    return Exit::Fine;
  }

  const operations::Overview overview = operations::overview(options.context, request);
  if (overview.oldest_date) {
    print_message(fmt::format("note: these are the latest dates; the store goes back to {}",
                              time::format_date(*overview.oldest_date)));
  }

  if (overview.summary) {
    print_summary(overview, options);
  } else {
    print_details(overview);
  }
  return Exit::Fine;
}

}  // namespace pwc::run_cli
