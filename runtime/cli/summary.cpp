#include "runtime/cli/summary.h"

#include <algorithm>
#include <map>
#include <span>

#include <fmt/core.h>

#include "runtime/cli/output.h"
#include "runtime/cli/table.h"
#include "runtime/operations/times.h"
#include "runtime/report/status_wording.h"
#include "runtime/report/wording.h"
#include "runtime/support/first_few.h"
#include "runtime/support/shell_words.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::run_cli {
namespace {

// A note may be long, and have several lines.
std::string one_line(std::string_view text) {
  constexpr std::size_t max_bytes = 100;
  return support::shortened(text.substr(0, text.find('\n')), max_bytes);
}

void print_heading(std::string_view title, std::size_t count, std::size_t shown) {
  print_data(fmt::format("\n{}: {}{}\n", title, count,
                         shown < count ? fmt::format(", the first {} here", shown) : ""));
}

void print_last_output(const operations::FailedCommand& command) {
  constexpr std::size_t max_lines = 3;

  std::vector<std::string_view> lines;
  for (std::string_view rest = command.log_tail; !rest.empty();) {
    lines.push_back(support::take_until(rest, "\n"));
  }
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), max_lines))) {
    print_data("    | " + one_line(line) + "\n");
  }
  if (command.log.is_tail && !lines.empty()) {
    print_data("    (these lines are from the log's tail in the store)\n");
  }
}

void print_root_failures(const operations::Summary& summary) {
  constexpr std::size_t max_shown = 5;
  const std::size_t shown = std::min(summary.failures.size(), max_shown);
  if (shown == 0) {
    return;
  }

  Table table;
  for (const operations::RootFailure& failure : std::span(summary.failures).first(shown)) {
    const store::Record& record = failure.record;
    const std::size_t held_up = failure.held_up;

    table.add({record.id,
               held_up == 0 ? "holds up nothing"
                            : "holds up " + counted(static_cast<std::int64_t>(held_up), "run"),
               one_line(report::describe_state(record.progress))});
  }

  print_heading("Root failures", summary.failures.size(), shown);
  for (std::size_t index = 0; index < shown; ++index) {
    print_data(table.line(index, "  "));
    if (index == 0 && summary.worst_command) {
      print_last_output(*summary.worst_command);
    }
  }
}

using CellsOf = Table::Row (*)(const operations::RunStatus&, store::Time now);

Table::Row late_cells(const operations::RunStatus& run, store::Time /*now*/) {
  return {run.record.id, std::string(store::name_of(run.record.progress.state)),
          run.miss ? report::describe_miss(*run.miss, run.zone) : ""};
}

Table::Row running_cells(const operations::RunStatus& run, store::Time now) {
  const store::Progress& progress = run.record.progress;
  return {run.record.id,
          "for " + report::format_duration(now - std::min(progress.started.value_or(now), now)),
          progress.host.empty() ? "" : "on " + progress.host, one_line(report::status_note(run))};
}

Table::Row waiting_cells(const operations::RunStatus& run, store::Time /*now*/) {
  const bool is_retry = run.record.progress.retry_at.has_value();
  return {run.record.id,
          (is_retry ? "for a retry, since it " : "") + one_line(report::status_note(run))};
}

void print_excerpt(std::string_view title, const operations::Excerpt& excerpt,
                   std::size_t max_shown, CellsOf cells_of, store::Time now) {
  const std::size_t shown = std::min(excerpt.runs.size(), max_shown);
  if (shown == 0) {
    return;
  }

  Table table;
  for (const operations::RunStatus& run : std::span(excerpt.runs).first(shown)) {
    table.add(cells_of(run, now));
  }
  print_heading(title, excerpt.count, shown);
  print_data(table.text("  "));
}

void print_ways_on(const operations::Overview& overview, const Options& options) {
  print_data(fmt::format(
      "\nTo see more: pwc-run status {}{} --all, or --state STATE, --late or --filter REGEX\n",
      operations::format_range(overview.dates), options.store_option));

  const operations::Summary& summary = *overview.summary;
  if (!summary.failures.empty()) {
    print_data(fmt::format("             pwc-run logs {}{}\n",
                           support::shell_word(summary.failures.front().record.id),
                           options.store_option));
  }
  if (overview.tally[store::State::Waiting] > 0) {
    print_data(fmt::format("             pwc-run forecast{}\n", options.store_option));
  }
  if (!summary.late.runs.empty()) {
    print_data(fmt::format("             pwc-run why {}{}\n",
                           support::shell_word(summary.late.runs.front().record.id),
                           options.store_option));
  }
}

}  // namespace

void print_pauses(const operations::Pauses& pauses, std::size_t max_shown) {
  if (pauses.empty()) {
    return;
  }

  // The jobs of one command share a line, and the latest command comes first.
  std::map<std::pair<store::Time, std::string>, std::vector<std::string>, std::greater<>> commands;
  for (const auto& [job, pause] : pauses) {
    commands[{pause.since, operations::describe(pause)}].push_back(job);
  }

  std::string lines;
  std::size_t jobs_shown = 0;
  std::size_t shown = 0;
  for (const auto& [command, jobs] : commands) {
    if (shown++ < max_shown) {
      lines += fmt::format("  {}: {}\n", support::first_few(jobs, 3), command.second);
      jobs_shown += jobs.size();
    }
  }

  print_heading("Paused jobs", pauses.size(), jobs_shown);
  print_data(lines);
}

void print_summary(const operations::Overview& overview, const Options& options) {
  const operations::Summary& summary = *overview.summary;
  print_data(fmt::format("{}: {}\n", operations::format_range(overview.dates),
                         report::format_tally(overview.tally)));

  print_root_failures(summary);
  print_excerpt("Late", summary.late, 5, late_cells, summary.now);
  print_excerpt("Running", summary.running, 4, running_cells, summary.now);
  print_excerpt("Waiting for data or a retry", summary.waiting, 3, waiting_cells, summary.now);
  print_pauses(overview.pauses, 2);
  print_ways_on(overview, options);
}

}  // namespace pwc::run_cli
