#include "runtime/operations/search.h"

#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"

namespace pwc::console::api {
namespace {

http::Response get_search(const Call& call) {
  const operations::SearchResult found =
      operations::search(call.context, call.parameters.required_text("text"),
                         read_limit(call.parameters, /*usual=*/8, /*most=*/100));

  Json jobs = Json::array();
  for (const store::JobRecord& job : found.jobs) {
    jobs.push_back({{"name", job.name}, {"paused", job.is_paused}, {"left", job.has_left()}});
  }

  Json runs = Json::array();
  for (const store::Record& run : found.runs) {
    runs.push_back({{"id", run.id},
                    {"state", store::name_of(run.progress.state)},
                    {"job", run.job},
                    {"date", time::format_date(run.date)}});
  }
  return json_response({{"jobs", std::move(jobs)}, {"runs", std::move(runs)}});
}

}  // namespace

void add_search_routes(Router& router) {
  router.get("/search", {"text", "limit"}, get_search);
}

}  // namespace pwc::console::api
