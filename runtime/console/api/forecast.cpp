#include "runtime/operations/forecast.h"

#include <algorithm>

#include "runtime/console/api/forecast_limits.h"
#include "runtime/console/api/json_lists.h"
#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"
#include "runtime/report/forecast_rows.h"
#include "runtime/report/forecast_wording.h"

namespace pwc::console::api {
namespace {

using forecast::RunIndex;

// Each page is of a forecast of its own, so a place is a run's date and id, and not a number of
// rows.
std::string place_in_forecast(const forecast::ExpectedRun& run) {
  return time::format_date(run.date) + " " + run.id;
}

http::Response get_forecast(const Call& call) {
  const Parameters& parameters = call.parameters;
  const std::size_t limit = read_limit(parameters, /*usual=*/1'000, /*most=*/20'000);
  const std::string first_place = read_cursor(parameters).value_or("");

  const operations::ForecastResult result =
      operations::forecast_runs(call.context, {.dates = parameters.dates("dates"),
                                               .filter = parameters.text("filter").value_or(""),
                                               .now = parameters.text("now").value_or(""),
                                               .slots = read_slots(parameters),
                                               .max_coming_runs = max_coming_runs,
                                               .may_be_empty = true});

  std::vector<std::pair<std::string, RunIndex>> places;
  for (RunIndex index = 0; index < result.forecast.runs.size(); ++index) {
    const forecast::ExpectedRun& run = result.forecast.runs[index];
    if (std::string place = place_in_forecast(run); run.is_asked_for && place >= first_place) {
      places.emplace_back(std::move(place), index);
    }
  }
  std::ranges::sort(places);

  const auto row_of = [&](const auto& place) {
    return report::forecast_row(result.forecast, place.second);
  };
  return json_response(
      {{"now", report::json_time(result.now)},
       {"basis", report::forecast_basis(result.forecast)},
       {"runs", json_list(places, row_of, limit)},
       {"next", places.size() > limit ? Json(cursor_for(places[limit].first)) : Json()}});
}

// These are the run at the start of the critical path, and those on it that queue the longest.
Json reasons_for(const forecast::Forecast& forecast, const std::vector<RunIndex>& path) {
  constexpr std::size_t max_reasons = 3;

  std::vector<RunIndex> steps(path.rbegin(), path.rend());
  std::stable_sort(steps.begin() + 1, steps.end(), [&](RunIndex one, RunIndex other) {
    return report::time_in_queue(forecast.runs[one]) > report::time_in_queue(forecast.runs[other]);
  });

  Json reasons = Json::array();
  for (auto step = steps.begin(); step != steps.end() && reasons.size() < max_reasons; ++step) {
    if (const std::string text = report::describe_step(forecast, *step); !text.empty()) {
      reasons.push_back({{"id", forecast.runs[*step].id}, {"text", text}});
    }
  }
  return reasons;
}

Json trouble_row(const forecast::Forecast& forecast, const forecast::Trouble& trouble) {
  constexpr std::size_t max_named = 3;

  const RunIndex first = trouble.runs.front();
  const std::vector<RunIndex> path = forecast.critical_path(first);
  const auto id_of = [&](RunIndex index) { return forecast.runs[index].id; };

  return Json::object_t{
      {"run", report::forecast_row(forecast, first)},
      {"path_length", path.size()},
      {"reasons", reasons_for(forecast, path)},
      {"others", json_first(std::span(trouble.runs).subspan(1), max_named, id_of)}};
}

http::Response get_forecast_summary(const Call& call) {
  const std::size_t limit = read_limit(call.parameters, /*usual=*/10, /*most=*/200);
  const operations::ForecastResult result = operations::forecast_runs(
      call.context,
      {.max_coming_runs = max_coming_runs, .leaves_out_backfills = true, .may_be_empty = true});

  const forecast::Forecast& forecast = result.forecast;
  const std::optional<RunIndex> tightest = operations::tightest_run(result);
  const auto row_of = [&](const forecast::Trouble& trouble) {
    return trouble_row(forecast, trouble);
  };

  return json_response(
      {{"now", report::json_time(result.now)},
       {"basis", report::forecast_basis(forecast)},
       {"deadlines", report::deadline_counts(operations::count_deadlines(result))},
       {"troubles", json_first(operations::coming_troubles(result), limit, row_of)},
       {"tightest", tightest ? report::forecast_row(forecast, *tightest) : Json()}});
}

}  // namespace

void add_forecast_routes(Router& router) {
  router.get("/forecast", paging_names + Names{"dates", "filter", "slots", "now"}, get_forecast);
  router.get("/forecast/summary", {"limit"}, get_forecast_summary);
}

}  // namespace pwc::console::api
