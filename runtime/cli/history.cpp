// These commands look back and ahead: `history`, `audit` and `next`.

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/table.h"
#include "runtime/operations/audit.h"
#include "runtime/operations/job_history.h"
#include "runtime/report/audit_rows.h"
#include "runtime/report/history_rows.h"
#include "runtime/report/wording.h"
#include "runtime/support/first_few.h"

namespace pwc::run_cli {
namespace {

using operations::HistoryEvent;

std::string text_of_time(std::optional<store::Time> time, const time::Zone& zone) {
  return time ? scheduler::format_time(*time, zone) : "";
}

std::string describe_action(const store::AuditRecord& record) {
  return fmt::format("{} by {}{}", record.action, operations::describe(record.actor),
                     record.request.empty() ? "" : " (" + record.request + ")");
}

Table::Row cells_of(const HistoryEvent& event, const operations::JobHistory& history) {
  Table::Row cells{text_of_time(event.time(), history.zone),
                   event.id.empty() ? history.job : event.id};

  if (const auto* attempt = std::get_if<store::AttemptRecord>(&event.what)) {
    const std::optional<store::Duration> taken = report::time_taken(*attempt);
    cells.insert(cells.end(), {fmt::format("attempt {}", attempt->attempt),
                               std::string(report::outcome_of(*attempt)), duration_cell(taken),
                               attempt->host, attempt->note});
  } else {
    cells.push_back(describe_action(std::get<store::AuditRecord>(event.what)));
  }
  return cells;
}

void print_audit_line(const store::AuditRecord& record) {
  print_data(
      fmt::format("{}  {}: {}\n", text_of_time(record.time, time::Zone()), describe_action(record),
                  support::first_few(record.runs.empty() ? record.names : report::ids_in(record))));
}

void print_audit_row(const store::AuditRecord& record) {
  print_row(report::audit_row(record));
}

void print_next_rows(const operations::NextRuns& next) {
  for (const operations::NextRun& run : next.runs) {
    print_row(report::next_run_row(run, next.job.name));
  }
}

void print_next_lines(const operations::NextRuns& next) {
  Table table;
  for (const operations::NextRun& run : next.runs) {
    table.add({run.id, "due " + text_of_time(run.due, next.zone),
               run.deadline ? "deadline " + text_of_time(run.deadline, next.zone) : "",
               run.state ? fmt::format("registered, {}", store::name_of(*run.state)) : ""});
  }
  print_data(table.text());
}

}  // namespace

Exit history(const Options& options) {
  const operations::JobHistory found = operations::job_history(options.context, options.run_name());

  Table table;
  for (const HistoryEvent& event : found.events) {
    if (options.is_jsonl()) {
      print_row(report::event_row(event, found.job));
    } else {
      table.add(cells_of(event, found));
    }
  }
  print_data(table.text());

  if (found.events.empty()) {
    print_message(options.job + " has had no attempts" + (options.dates ? " on those dates" : ""));
  }
  return Exit::Fine;
}

Exit audit(const Options& options) {
  bool has_records = false;
  operations::list_audit(options.context, {options.dates, options.filter},
                         [&](const store::AuditRecord& record) {
                           has_records = true;
                           (options.is_jsonl() ? print_audit_row : print_audit_line)(record);
                         });

  if (!has_records) {
    print_message(options.dates || !options.filter.empty() ? "nothing that fits was changed by hand"
                                                           : "nothing was changed by hand");
  }
  return Exit::Fine;
}

Exit next_runs(const Options& options) {
  operations::NextRequest request = options.next;
  request.job = options.job;

  const operations::NextRuns next = operations::next_runs(options.context, request);
  (options.is_jsonl() ? print_next_rows : print_next_lines)(next);

  const std::string& job = next.job.name;
  if (next.job.has_left()) {
    print_message(job + " has left its project");
  } else if (next.runs.size() < request.count) {
    print_message(
        fmt::format("the plan has no {} runs of {}", next.runs.empty() ? "coming" : "later", job));
  }

  if (next.pause) {
    print_message(fmt::format("note: {} is {}", job, operations::describe(*next.pause)));
  }
  if (!next.runs.empty() && !next.job.is_ticked) {
    print_message("note: no tick has taken this job on, so a run starts only if it is registered");
  }
  return Exit::Fine;
}

}  // namespace pwc::run_cli
