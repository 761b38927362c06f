#include "runtime/forecast/troubles.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include <absl/container/flat_hash_map.h>

namespace pwc::forecast {
namespace {

// Lower is more urgent.
std::pair<int, Duration> urgency_of(const ExpectedRun& run, Time now) {
  if (!run.deadline) {
    return {2, {}};
  }
  return {*run.deadline > now ? 0 : 1, std::chrono::abs(*run.deadline - now)};
}

// To suspend a run is no trouble in itself.
bool is_in_trouble(const ExpectedRun& run) {
  const bool is_stuck = run.cause && run.last_state != store::State::Suspended;
  return run.is_asked_for && run.outlook != ExpectedRun::Outlook::Ended &&
         (run.is_late == true || is_stuck);
}

// One thing mends all the runs of a job that is paused, or that has no worker.
bool is_trouble_of_job(const ExpectedRun& origin) {
  return origin.wait.kind == Wait::Kind::Resumption || origin.wait.kind == Wait::Kind::Worker;
}

}  // namespace

std::vector<Trouble> troubles_of(const Forecast& forecast, Time now) {
  std::vector<std::pair<std::pair<int, Duration>, RunIndex>> ranked;
  for (RunIndex index = 0; index < forecast.runs.size(); ++index) {
    if (is_in_trouble(forecast.runs[index])) {
      ranked.emplace_back(urgency_of(forecast.runs[index], now), index);
    }
  }
  std::ranges::sort(ranked);

  std::vector<Trouble> troubles;
  absl::flat_hash_map<RunIndex, std::size_t> by_origin;
  absl::flat_hash_map<std::string_view, RunIndex> origins_by_job;

  for (const auto& [urgency, index] : ranked) {
    RunIndex origin = forecast.runs[index].origin;
    if (is_trouble_of_job(forecast.runs[origin])) {
      origin = origins_by_job.try_emplace(forecast.runs[origin].job, origin).first->second;
    }

    const auto [entry, is_new] = by_origin.try_emplace(origin, troubles.size());
    if (is_new) {
      troubles.emplace_back();
    }
    troubles[entry->second].runs.push_back(index);
  }

  const auto has_no_deadline = [&](const Trouble& trouble) {
    return !forecast.runs[trouble.runs.front()].deadline;
  };
  std::stable_sort(
      std::ranges::find_if(troubles, has_no_deadline), troubles.end(),
      [](const Trouble& one, const Trouble& other) { return one.runs.size() > other.runs.size(); });
  return troubles;
}

}  // namespace pwc::forecast
