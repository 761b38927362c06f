#include <span>

#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/run_details.h"
#include "runtime/operations/wait_tree.h"
#include "runtime/report/history_rows.h"
#include "runtime/report/status_rows.h"
#include "runtime/report/status_wording.h"
#include "runtime/report/why_wording.h"
#include "runtime/support/plain_output.h"
#include "runtime/support/utf8.h"

namespace pwc::console::api {
namespace {

using report::json_text;
using report::json_time;

Json latest_events_json(std::span<const operations::HistoryEvent> events, const std::string& job) {
  constexpr std::size_t max_events = 100;

  Json rows = Json::array();
  for (const operations::HistoryEvent& event : events.last(std::min(events.size(), max_events))) {
    rows.push_back(report::event_row(event, job));
  }
  return rows;
}

Json run_definition_json(const operations::RunDefinition& definition) {
  constexpr std::size_t max_commands = 1000;
  constexpr std::size_t max_bytes = 256 << 10;

  Json commands = Json::array();
  std::size_t bytes = 0;

  for (const std::string& command : definition.commands) {
    if (commands.size() == max_commands || bytes >= max_bytes) {
      break;
    }
    commands.push_back(support::shortened(command, max_bytes - bytes));
    bytes += command.size();
  }

  return {{"file", definition.file},
          {"line", definition.line},
          {"due", json_time(definition.due)},
          {"workflow", definition.is_workflow},
          {"commands", std::move(commands)},
          {"command_count", definition.commands.size()},
          {"problem", json_text(definition.problem)}};
}

http::Response get_run_details(const Call& call) {
  const operations::RunDetails details = operations::run_details(call.context, call.run());
  const operations::RunStatus& status = details.row.status;

  return json_response(
      {{"run", report::status_row(details.row)},
       {"registered", details.is_registered},
       {"ticked", details.is_ticked},
       {"lost", status.has_lost_runtime},
       {"project", json_text(details.project)},
       {"zone", status.zone.name()},
       {"missed", status.miss ? Json(report::describe_miss(*status.miss, status.zone)) : Json()},
       {"definition", details.definition ? run_definition_json(*details.definition) : Json()},
       {"attempts", latest_events_json(details.attempts, status.record.job)},
       {"actions", latest_events_json(details.actions, status.record.job)}});
}

Json wait_run_json(const operations::Producer& run) {
  return {{"id", run.id},
          {"date", time::format_date(run.date)},
          {"state", report::json_state(run.state)}};
}

// This gives a fact's kind, and what a client can link to or act on.
struct WaitFactJson {
  static Json of_kind(const char* kind, const Json& members = Json::object()) {
    Json json = Json::object_t{{"kind", kind}};
    json.update(members);
    return json;
  }

  template <class Fact>
  Json operator()(const Fact& /*fact*/) const {
    return of_kind("other");
  }

  Json operator()(const operations::UnmetNeed& need) const {
    return need.producer ? of_kind("need", {{"run", wait_run_json(*need.producer)}})
                         : of_kind("unproduced");
  }

  Json operator()(const operations::RepeatedNeed& need) const { return (*this)(need.need); }

  Json operator()(const operations::UnregisteredRun& run) const {
    return of_kind("unregistered", {{"run", wait_run_json({run.id, run.date})}});
  }

  Json operator()(const scheduler::InputReason& reason) const {
    if (reason.kind == scheduler::InputReason::Kind::NotProvided) {
      return of_kind("not_provided", {{"product", reason.path}});
    }
    return reason.producer.empty()
               ? of_kind("data")
               : of_kind("data", {{"mentions", Json::array({reason.producer})}});
  }

  Json operator()(const operations::RecordedLook& look) const {
    return of_kind("recorded_look", {{"since", json_time(look.since)}});
  }

  Json operator()(const operations::TimeWait& wait) const {
    return of_kind("time", {{"until", json_time(wait.until.time)}});
  }

  Json operator()(const operations::PausedJob& paused) const {
    return of_kind("paused", {{"job", paused.job}});
  }

  Json operator()(const scheduler::PoolUse& pool) const {
    constexpr std::ptrdiff_t max_holders = 10;
    const auto first = pool.holders.begin();
    const std::vector holders(first, first + std::min(std::ssize(pool.holders), max_holders));
    return of_kind("pool", {{"mentions", holders}});
  }

  Json operator()(const operations::CoordinatorLimit& limit) const {
    return limit.first_run.empty()
               ? of_kind("limit")
               : of_kind("limit", {{"mentions", Json::array({limit.first_run})}});
  }

  Json operator()(const operations::UnseenData& /*data*/) const { return of_kind("unseen_data"); }

  Json operator()(const operations::CanStart& /*fact*/) const { return of_kind("can_start"); }

  Json operator()(operations::LostRuntime /*fact*/) const { return of_kind("lost"); }
};

// A note may hold a whole message of some program.
std::string bounded_words(std::string_view text) {
  constexpr std::size_t max_bytes = 2000;
  return support::shortened(text, max_bytes);
}

Json wait_lines_json(const std::vector<operations::WhyLine>& lines) {
  Json rows = Json::array();

  for (const operations::WhyLine& line : lines) {
    Json row = std::visit(WaitFactJson(), line.fact);
    row["depth"] = line.depth;
    row["text"] = bounded_words(report::describe(line));
    rows.push_back(std::move(row));
  }
  return rows;
}

http::Response get_run_why(const Call& call) {
  const operations::WaitTree tree = operations::wait_tree(
      call.context, call.run(), read_limit(call.parameters, /*usual=*/100, /*most=*/2000));

  Json roots = Json::array();
  for (const operations::WaitRoot& root : tree.roots) {
    const bool is_waiting = root.run.state == store::State::Waiting;
    const operations::FailedCommand failure = root.failure.value_or(operations::FailedCommand());

    roots.push_back({{"run", wait_run_json(root.run)},
                     {"note", json_text(is_waiting ? "" : bounded_words(root.run.note))},
                     {"reasons", wait_lines_json(root.reasons)},
                     {"output", json_text(support::plain_output(failure.log_tail))},
                     {"output_is_from_store", failure.log.is_tail}});
  }

  return json_response({{"roots", std::move(roots)},
                        {"root_count", tree.root_count},
                        {"lines", wait_lines_json(tree.lines)},
                        {"line_count", tree.line_count}});
}

}  // namespace

void add_run_routes(Router& router) {
  router.get("/runs/{id}", {"date"}, get_run_details);
  router.get("/runs/{id}/why", {"date", "limit"}, get_run_why);
}

}  // namespace pwc::console::api
