// `alerts` lists what has been raised, and tries the channels.

#include "runtime/operations/alerts.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/report/alert_rows.h"
#include "runtime/terminal/program.h"

namespace pwc::run_cli {
namespace {

std::string describe_delay(const store::DeliveryRecord& delivery) {
  if (delivery.failures == 0) {
    return "";
  }
  return fmt::format(", after {}; the next is due at {}: {}",
                     counted(delivery.failures, "failed attempt"),
                     scheduler::format_time(delivery.time, time::Zone()), delivery.problem);
}

void print_alert_lines(const operations::AlertRow& row) {
  const store::AlertRecord& alert = row.alert;

  print_data(fmt::format("{}  {:<12}  {}{}\n", scheduler::format_time(alert.raised, time::Zone()),
                         store::name_of(alert.kind), alert.summary,
                         alert.audience.empty() ? "" : " (for its SLA's contacts)"));

  for (const store::DeliveryRecord& delivery : row.deliveries) {
    if (!delivery.is_delivered) {
      print_data(fmt::format("  not yet sent by {}{}\n", store::name_of(delivery.channel),
                             describe_delay(delivery)));
    }
  }
}

Exit send_trials(const Options& options) {
  const std::vector<operations::Trial> trials =
      operations::send_trial_alerts(options.context, options.plan);
  if (trials.empty()) {
    throw terminal::Failure(
        "there is no channel to try\nhelp: set `command`, `mail` or `webhook` under `[alerts]` in "
        "pwc.toml, and build the plan again");
  }

  for (const auto& [project, channel, problem] : trials) {
    if (options.is_jsonl()) {
      print_row(report::Json::object_t{{"project", report::json_text(project)},
                                       {"channel", store::name_of(channel)},
                                       {"delivered", problem.empty()},
                                       {"problem", report::json_text(problem)}});
    } else {
      print_data(fmt::format("{}{}{}: {}\n", project, project.empty() ? "" : " ",
                             store::name_of(channel), problem.empty() ? "sent" : problem));
    }
  }

  const auto has_gone = [](const operations::Trial& trial) { return trial.problem.empty(); };
  return std::ranges::all_of(trials, has_gone) ? Exit::Fine : Exit::NotSucceeded;
}

}  // namespace

Exit alerts(const Options& options) {
  if (options.sends_trial) {
    return send_trials(options);
  }

  const std::vector<operations::AlertRow> rows = operations::list_alerts(options.context);
  for (const operations::AlertRow& row : rows) {
    if (options.is_jsonl()) {
      print_row(report::alert_row(row));
    } else {
      print_alert_lines(row);
    }
  }

  if (rows.empty() && !options.is_jsonl()) {
    print_message("no alert has been raised");
  }
  return Exit::Fine;
}

}  // namespace pwc::run_cli
