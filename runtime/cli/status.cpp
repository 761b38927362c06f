#include "runtime/operations/status.h"

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/grid.h"
#include "runtime/cli/json_rows.h"
#include "runtime/cli/output.h"
#include "runtime/cli/status_wording.h"
#include "runtime/cli/summary.h"
#include "runtime/cli/table.h"
#include "runtime/cli/wording.h"

namespace pwc::run_cli {
namespace {

Json json_steps(const std::vector<operations::Step>& steps) {
  Json list = Json::array();
  for (const operations::Step& step : steps) {
    list.push_back({{"path", step.path},
                    {"state", store::name_of(step.state)},
                    {"attempt", step.attempt},
                    {"retries", step.retries},
                    {"started", json_time(step.started)},
                    {"finished", json_time(step.finished)},
                    {"note", json_text(note_of(step))}});
  }
  return list;
}

void print_status_row(const operations::RunRow& row) {
  const store::Record& record = row.status.record;
  const store::Progress& progress = record.progress;

  print_row(Json::object_t{{"id", record.id},
                           {"state", store::name_of(progress.state)},
                           {"job", record.job},
                           {"date", time::format_date(record.date)},
                           {"attempts", progress.attempt},
                           {"started", json_time(progress.started)},
                           {"finished", json_time(progress.finished)},
                           {"retry_at", json_time(progress.retry_at)},
                           {"note", json_text(status_note(row.status))},
                           {"command", json_text(progress.command)},
                           {"steps", json_steps(row.status.steps)},
                           {"host", json_text(progress.host)},
                           {"log", json_text(row.log.string())},
                           {"nominal_time", json_time(row.status.nominal_time)},
                           {"deadline", json_time(row.status.deadline)},
                           {"late", row.status.miss.has_value()}});
}

std::string list_note(const operations::RunStatus& run) {
  std::string note = status_note(run);
  if (!run.miss) {
    return note;
  }
  return fmt::format("{}late: {}", note.empty() ? "" : note + "; ",
                     describe_miss(*run.miss, run.zone));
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
    print_data(format_steps(runs[index].steps, "  "));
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
    print_data(fmt::format(
        "\n{} {}\n{}{}", status.record.id, describe_state(status.record.progress),
        is_list ? "" : format_steps(status.steps, "  "), format_failure(command, "  ")));
  }

  print_pauses(overview.pauses);
  print_data(fmt::format("{}{}\n", has_runs || !overview.pauses.empty() ? "\n" : "",
                         format_tally(overview.tally)));
}

}  // namespace

Exit status(const Options& options) {
  operations::StatusRequest request = options.status;
  request.runs = options.runs();

  if (options.is_jsonl()) {
    operations::list_runs(options.context, request, print_status_row);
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
