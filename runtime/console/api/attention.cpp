#include "runtime/operations/attention.h"

#include <map>

#include <absl/strings/str_split.h>

#include "runtime/console/api/json_lists.h"
#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/audit.h"
#include "runtime/operations/times.h"
#include "runtime/report/alert_rows.h"
#include "runtime/report/status_rows.h"
#include "runtime/report/status_wording.h"
#include "runtime/support/plain_output.h"

namespace pwc::console::api {
namespace {

using report::json_text;
using report::json_time;

template <class Item, class RowOf>
Json json_excerpt(const operations::FirstOf<Item>& excerpt, const RowOf& row_of) {
  return Json::object_t{{"count", excerpt.count}, {"first", json_list(excerpt.items, row_of)}};
}

Json last_lines_of(const std::optional<operations::FailedCommand>& command) {
  const std::string text = command ? support::plain_output(command->log_tail) : "";
  return text.empty() ? Json::array() : Json(std::vector<std::string>(absl::StrSplit(text, '\n')));
}

Json held_run_row(const operations::HeldRun& run) {
  return Json::object_t{{"id", run.id}, {"deadline", json_time(run.deadline)}};
}

Json root_failure_row(const operations::AttendedFailure& failure) {
  return Json::object_t{{"run", report::status_row(failure.row)},
                        {"last_lines", last_lines_of(failure.command)},
                        {"held_up", json_excerpt(failure.held_up, held_run_row)},
                        {"deadlines", failure.deadlines}};
}

Json late_run_row(const operations::ExplainedLateRun& late) {
  const operations::RunStatus& status = late.row.status;
  const alerts::Miss& miss = status.miss.value();

  Json cause;
  if (late.cause) {
    cause = Json::object_t{{"id", late.cause->id},
                           {"text", late.cause->text.substr(late.cause->id.size() + 1)}};
  }
  return Json::object_t{{"run", report::status_row(late.row)},
                        {"since", json_time(miss.time)},
                        {"miss", report::describe_miss(miss, status.zone)},
                        {"cause", std::move(cause)}};
}

Json date_progress_row(const std::pair<const time::Day, operations::DateProgress>& date) {
  Json states = Json::object();
  for (std::size_t index = 0; index < store::state_names.size(); ++index) {
    states[std::string(store::state_names[index])] = date.second.tally.counts[index];
  }
  return Json::object_t{{"date", time::format_date(date.first)},
                        {"states", std::move(states)},
                        {"coming", date.second.coming}};
}

Json served_projects(const operations::Attention& attention) {
  return json_list(attention.runtimes.projects, [&](const operations::ProjectService& service) {
    const scheduler::Tally open{attention.open_runs.at(service.project)};

    return Json::object_t{{"project", service.label},
                          {"service", operations::name_of(service.kind)},
                          {"last_tick", json_time(service.last_tick)},
                          {"waiting", open[store::State::Waiting]}};
  });
}

Json worker_health(const operations::Runtimes& runtimes) {
  std::int64_t alive = 0;
  Json dead = Json::array();

  for (const operations::WorkerStatus& worker : runtimes.workers) {
    if (worker.is_alive) {
      ++alive;
    } else {
      dead.push_back({{"host", worker.record.host}, {"name", worker.record.name}});
    }
  }
  return Json::object_t{
      {"alive", alive}, {"dead", std::move(dead)}, {"abandoned_runs", runtimes.abandoned.size()}};
}

// The jobs of one command share a row, and the latest command comes first.
Json pause_rows(const operations::Pauses& pauses, std::size_t limit) {
  constexpr std::size_t max_named = 5;

  std::map<std::pair<store::Time, std::string>, std::vector<std::string>, std::greater<>> commands;
  for (const auto& [job, pause] : pauses) {
    commands[{pause.since, operations::describe(pause.actor)}].push_back(job);
  }

  const auto row_of = [&](const auto& command) {
    const auto& [since, actor] = command.first;
    return Json::object_t{{"by", json_text(actor)},
                          {"since", actor.empty() ? Json() : json_time(since)},
                          {"jobs", json_first(command.second, max_named)}};
  };
  return Json::object_t{{"jobs", pauses.size()}, {"commands", json_list(commands, row_of, limit)}};
}

http::Response get_attention(const Call& call) {
  const std::size_t limit = read_limit(call.parameters, /*usual=*/10, /*most=*/200);
  const operations::Attention found = operations::attention(call.context, limit);

  const Json older = Json::object_t{{"dates", operations::format_range(found.older_dates)},
                                    {"failures", found.older_failures},
                                    {"waiting", found.older_waiting}};
  const Json alerts = Json::object_t{
      {"undelivered", found.undelivered_alerts},
      {"failed_delivery",
       found.failed_delivery ? report::delivery_row(*found.failed_delivery) : Json()}};

  return json_response({{"failures", json_excerpt(found.failures, root_failure_row)},
                        {"late", json_excerpt(found.late, late_run_row)},
                        {"running", json_excerpt(found.running, report::status_row)},
                        {"waiting", json_excerpt(found.waiting, report::status_row)},
                        {"partial", found.is_partial},
                        {"older", older},
                        {"dates", json_list(found.dates, date_progress_row)},
                        {"projects", served_projects(found)},
                        {"workers", worker_health(found.runtimes)},
                        {"alerts", alerts},
                        {"paused", pause_rows(found.pauses, limit)}});
}

}  // namespace

void add_attention_routes(Router& router) {
  router.get("/attention", {"limit"}, get_attention);
}

}  // namespace pwc::console::api
