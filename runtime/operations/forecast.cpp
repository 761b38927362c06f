#include "runtime/operations/forecast.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/operations/error.h"
#include "runtime/operations/filter.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/times.h"
#include "runtime/scheduler/plan_version.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

time::Zone zone_of_first_project(store::Store& store) {
  const store::Transaction reading(store, store::Store::Access::Read);

  const std::vector<store::ProjectRecord> projects = store.projects();
  return projects.empty() ? time::Zone() : scheduler::stored_plan(store, projects[0].plan).zone;
}

// To learn the zone takes reading a plan, so that is done only for a time that depends on it.
store::Time forecast_time(store::Store& store, const std::string& text) {
  if (text.empty()) {
    return store::wall_time();
  }

  const store::Time in_utc = require_time(text, time::Zone());
  const bool has_offset = in_utc == parse_time(text, time::Zone::fixed(time::seconds_per_hour));
  return has_offset ? in_utc : require_time(text, zone_of_first_project(store));
}

}  // namespace

ForecastResult forecast_runs(const Context& context, const ForecastRequest& request) {
  const Filter filter(request.filter);
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Time now = forecast_time(*store, request.now);

  ForecastResult result{now, forecast::predict(*store, {.now = now,
                                                        .dates = request.dates,
                                                        .slots = request.slots,
                                                        .default_slots = request.default_slots})};
  for (forecast::ExpectedRun& run : result.forecast.runs) {
    run.is_asked_for = run.is_asked_for && filter.matches(run.id);
  }

  if (std::ranges::none_of(result.forecast.runs, &forecast::ExpectedRun::is_asked_for)) {
    throw Error(Error::Kind::NoRunsSelected,
                fmt::format("no run {}{}", request.filter.empty() ? "" : "that matches the filter ",
                            request.dates ? "is registered for those dates, or is going to be"
                                          : "is unfinished, or falls due in the next day"));
  }
  return result;
}

}  // namespace pwc::operations
