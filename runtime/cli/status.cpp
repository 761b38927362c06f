#include "runtime/operations/status.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/grid.h"
#include "runtime/cli/json_rows.h"
#include "runtime/cli/output.h"
#include "runtime/cli/wording.h"

namespace pwc::run_cli {
namespace {

std::string status_note(const operations::RunStatus& status) {
  if (status.has_lost_runtime) {
    return "its runtime has died; the next start repeats it";
  }
  return status.orphan ? describe_orphan(*status.orphan) : status.record.progress.note;
}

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
                           {"log", json_text(row.log.string())}});
}

void print_list(const std::vector<operations::RunStatus>& runs) {
  std::size_t id_width = 0;
  for (const operations::RunStatus& run : runs) {
    id_width = std::max(id_width, run.record.id.size());
  }

  for (const operations::RunStatus& run : runs) {
    const store::Progress& progress = run.record.progress;
    const bool is_timed =
        progress.started && progress.finished && progress.state != store::State::Waiting;
    const std::string took =
        is_timed ? format_duration(*progress.finished - *progress.started) : "";

    print_data(table_line(fmt::format("{:<{}}  {:<9}  {:>6}  {}", run.record.id, id_width,
                                      store::name_of(progress.state), took, status_note(run))));
    print_data(format_steps(run.steps, "  "));
  }
}

void print_overview(const operations::Overview& overview) {
  const bool is_one_date = overview.dates.size() == 1;
  const bool has_runs = overview.tally.total() > 0;

  if (overview.oldest_date) {
    print_message(fmt::format("note: these are the latest dates; the store goes back to {}",
                              time::format_date(*overview.oldest_date)));
  }

  if (is_one_date) {
    print_list(overview.runs);
  } else if (has_runs) {
    print_grid(overview.grid);
  }

  for (const auto& [status, command] : overview.failures) {
    print_data(fmt::format(
        "\n{} {}\n{}{}", status.record.id, describe_state(status.record.progress),
        is_one_date ? "" : format_steps(status.steps, "  "), format_failure(command, "  ")));
  }
  print_data(fmt::format("{}{}\n", has_runs ? "\n" : "", format_tally(overview.tally)));
}

}  // namespace

Exit status(const Options& options) {
  if (options.format == "jsonl") {
    operations::list_runs(options.context, options.dates.value_or(store::all_dates),
                          print_status_row);
  } else {
    print_overview(operations::overview(options.context, options.dates));
  }
  return Exit::Fine;
}

}  // namespace pwc::run_cli
