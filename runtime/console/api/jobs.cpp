#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/job_details.h"
#include "runtime/report/history_rows.h"

namespace pwc::console::api {
namespace {

Json job_seconds_json(std::optional<store::Duration> duration) {
  return duration ? Json(std::chrono::duration<double>(*duration).count()) : Json();
}

Json job_run_json(const operations::JobRun& run) {
  const store::Progress& progress = run.record.progress;
  const bool is_timed =
      progress.started && progress.finished && progress.state != store::State::Running;

  return {
      {"id", run.record.id},
      {"state", store::name_of(progress.state)},
      {"date", time::format_date(run.record.date)},
      {"attempts", progress.attempt},
      {"due", report::json_time(run.due)},
      {"started", report::json_time(progress.started)},
      {"finished", report::json_time(progress.finished)},
      {"duration", is_timed ? job_seconds_json(*progress.finished - *progress.started) : Json()},
      {"deadline", report::json_time(run.deadline)},
      {"late", run.is_late}};
}

Json job_facts_json(const operations::JobDetails& details) {
  const store::JobRecord& job = details.coming.job;
  const std::optional<operations::Pause>& pause = details.coming.pause;

  Json pools = Json::array();
  for (const plan::Pool& pool : details.pools) {
    pools.push_back({{"name", pool.name}, {"size", pool.size}});
  }

  return {{"name", job.name},
          {"project", report::json_text(details.project)},
          {"zone", details.coming.zone.name()},
          {"coordinator", details.is_coordinator},
          {"file", details.file},
          {"line", details.line},
          {"left", job.has_left()},
          {"ticked", job.is_ticked},
          {"paused", job.is_paused},
          {"pause", pause ? Json(operations::describe(*pause)) : Json()},
          {"pools", std::move(pools)},
          {"usual_duration", job_seconds_json(details.usual_duration)},
          {"time_limit", job_seconds_json(details.time_limit)}};
}

operations::JobRequest read_job_request(const Call& call) {
  operations::JobRequest request{.job = call.path.at("name")};
  request.limit = read_limit(call.parameters, request.limit, /*most=*/2000);

  if (const std::optional<std::string> place = read_cursor(call.parameters)) {
    const std::optional<time::Day> date = time::parse_date(*place);
    if (!date) {
      refuse_cursor();
    }
    request.last_date = *date;
  }
  return request;
}

http::Response get_job(const Call& call) {
  const operations::JobDetails details =
      operations::job_details(call.context, read_job_request(call));
  const std::string& name = details.coming.job.name;

  Json answer = job_facts_json(details);
  for (const char* list : {"coming", "runs", "events"}) {
    answer[list] = Json::array();
  }

  for (const operations::NextRun& run : details.coming.runs) {
    answer["coming"].push_back(report::next_run_row(run, name));
  }
  for (const operations::JobRun& run : details.runs) {
    answer["runs"].push_back(job_run_json(run));
  }
  for (const operations::HistoryEvent& event : details.events) {
    answer["events"].push_back(report::event_row(event, name));
  }

  const std::optional<time::Day> earlier = details.earlier_date;
  answer["next"] = earlier ? Json(cursor_for(time::format_date(*earlier))) : Json();
  return json_response(answer);
}

}  // namespace

void add_job_routes(Router& router) {
  router.get("/jobs/{name}", paging_names, get_job);
}

}  // namespace pwc::console::api
