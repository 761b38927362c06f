#include "runtime/operations/forecast.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/core.h>

#include "runtime/alerts/lateness.h"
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
  return projects.empty() ? time::Zone()
                          : scheduler::shared_stored_plan(store, projects[0].plan)->zone;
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

  ForecastResult result{
      now, forecast::predict(*store, {.now = now,
                                      .dates = request.dates,
                                      .slots = request.slots,
                                      .default_slots = request.default_slots,
                                      .leaves_out_backfills = request.leaves_out_backfills,
                                      .max_coming_runs = request.max_coming_runs})};
  for (forecast::ExpectedRun& run : result.forecast.runs) {
    run.is_asked_for = run.is_asked_for && filter.matches(run.id);
  }

  if (!request.may_be_empty &&
      std::ranges::none_of(result.forecast.runs, &forecast::ExpectedRun::is_asked_for)) {
    throw Error(Error::Kind::NoRunsSelected,
                fmt::format("no run {}{}", request.filter.empty() ? "" : "that matches the filter ",
                            request.dates ? "is registered for those dates, or is going to be"
                                          : "is unfinished, or falls due in the next day"));
  }
  return result;
}

void DeadlineCounts::add(std::optional<store::Time> deadline, std::optional<bool> is_late,
                         store::Time now) {
  if (!deadline) {
    return;
  }

  if (!is_late) {
    ++in_doubt;
  } else if (*is_late) {
    ++(*deadline > now ? will_miss : missed);
  } else {
    ++on_time;
  }
}

DeadlineCounts count_deadlines(const ForecastResult& result) {
  DeadlineCounts counts;
  for (const forecast::ExpectedRun& run : result.forecast.runs) {
    if (run.is_asked_for) {
      counts.add(run.deadline, run.is_late, result.now);
    }
  }
  return counts;
}

std::optional<forecast::RunIndex> tightest_run(const ForecastResult& result) {
  const std::vector<forecast::ExpectedRun>& runs = result.forecast.runs;
  const auto rank = [&](const forecast::ExpectedRun& run) {
    return std::pair(run.deadline.has_value(), *run.finish - run.deadline.value_or(result.now));
  };

  std::optional<forecast::RunIndex> tightest;
  for (forecast::RunIndex index = 0; index < runs.size(); ++index) {
    const forecast::ExpectedRun& run = runs[index];

    if (run.is_asked_for && run.outlook == forecast::ExpectedRun::Outlook::Expected &&
        (!tightest || rank(run) > rank(runs[*tightest]))) {
      tightest = index;
    }
  }
  return tightest;
}

std::vector<forecast::Trouble> coming_troubles(const ForecastResult& result) {
  const std::vector<forecast::ExpectedRun>& runs = result.forecast.runs;

  const auto is_news = [&](forecast::RunIndex index) {
    const forecast::ExpectedRun& run = runs[index];
    if (run.deadline > result.now) {
      return true;
    }

    const std::optional<store::State> cause = run.cause ? runs[*run.cause].state : std::nullopt;
    return run.cause && !(cause && store::is_failure(*cause)) &&
           run.due > result.now - alerts::news_horizon;
  };

  std::vector<forecast::Trouble> troubles = forecast::troubles_of(result.forecast, result.now);
  for (forecast::Trouble& trouble : troubles) {
    std::erase_if(trouble.runs, std::not_fn(is_news));
  }
  std::erase_if(troubles, [](const forecast::Trouble& trouble) { return trouble.runs.empty(); });
  return troubles;
}

}  // namespace pwc::operations
