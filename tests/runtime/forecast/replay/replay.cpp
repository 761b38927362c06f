#include "tests/runtime/forecast/replay/replay.h"

#include <algorithm>

#include "runtime/forecast/warning.h"
#include "tests/runtime/forecast/site.h"

namespace pwc::forecast::testing {
namespace {

// This is all that has been forecast of one run.
struct Watch {
  Time deadline;
  std::optional<Time> first_warning;

  // Each has when the forecast was made, and the finish that it expected.
  std::vector<std::pair<Time, Time>> finishes;
};

Time midnight_of(time::Day day) {
  return store::to_time(day * time::seconds_per_day);
}

// As its owner might, each report promises its usual finish, and between one and two hours more.
plan::PatternDurations promised_deadlines(Estate& estate, const Site& site, time::DateRange dates) {
  std::vector<plan::PatternDuration> deadlines;

  for (const std::string& report : estate.reports()) {
    std::vector<Duration> delays;
    for (time::Day day = dates.first; day <= dates.last; ++day) {
      const auto finish = site.finishes.find(report + "_" + time::format_date(day));
      if (finish != site.finishes.end()) {
        delays.push_back(finish->second - midnight_of(day + 1));
      }
    }

    const auto usual_delay = std::chrono::ceil<std::chrono::minutes>(percentile(delays, 50));
    const auto slack = static_cast<std::int64_t>(estate.uniform(60, 120));
    deadlines.push_back({report + "_*", (usual_delay.count() + slack) * time::seconds_per_minute});
  }
  return plan::PatternDurations(std::move(deadlines));
}

// Runtimes make no forecast unless a run is running, or a registered one has a deadline ahead.
bool is_made_by_runtimes(const Forecast& forecast, Time now) {
  return std::ranges::any_of(forecast.runs, [&](const ExpectedRun& run) {
    return run.state == store::State::Running || (run.state && run.deadline > now);
  });
}

void note(const Forecast& forecast, Time now, time::DateRange dates,
          std::map<std::string, Watch>& watches) {
  const bool may_warn = is_made_by_runtimes(forecast, now);

  for (const ExpectedRun& run : forecast.runs) {
    if (!run.deadline || !dates.contains(run.date)) {
      continue;
    }

    Watch& watch = watches[run.id];
    watch.deadline = *run.deadline;
    if (run.finish) {
      watch.finishes.emplace_back(now, *run.finish);
    }
    if (may_warn && !watch.first_warning && deserves_warning(run, now)) {
      watch.first_warning = now;
    }
  }
}

void add_to(Score& score, const Watch& watch, Time finish) {
  ++score.deadlines;

  for (const std::pair<Time, Time>& forecast : watch.finishes) {
    const auto* bucket = std::ranges::find_if(Score::hours_ahead, [&](int hours) {
      return finish - forecast.first <= std::chrono::hours(hours);
    });
    if (bucket != Score::hours_ahead.end()) {
      score.errors.at(bucket - Score::hours_ahead.begin()).push_back(forecast.second - finish);
    }
  }

  if (finish <= watch.deadline) {
    if (watch.first_warning) {
      score.false_warnings.push_back(watch.deadline - finish);
    }
  } else if (watch.first_warning) {
    score.lead_times.push_back(watch.deadline - *watch.first_warning);
  } else {
    score.silent_misses.push_back(finish - watch.deadline);
  }
}

}  // namespace

Score replay(const ReplaySpec& spec) {
  // The last of the dates that count may have runs that end on the days after.
  constexpr int days_to_end = 2;

  const time::Day first = scheduler::testing::day_of("2027-03-01");
  const time::DateRange counted{first + spec.first_days, first + spec.first_days + spec.days - 1};
  Estate estate(spec.estate, first, spec.first_days + spec.days + days_to_end);

  Site site(midnight_of(first + 1));
  site.duration_of = [&](const Record& record) { return estate.duration_of(record); };
  site.arrival_of = [&](const std::string& path) { return estate.arrival_of(path); };

  plan::Plan plan = estate.plan();
  site.follow(plan);
  site.start_worker({{"default", estate.slots()}});
  site.run_until(midnight_of(counted.first));

  plan.deadlines = promised_deadlines(estate, site, {first, counted.first - 1});
  site.follow(plan);

  std::map<std::string, Watch> watches;
  while (site.now() < midnight_of(counted.last + 2)) {
    site.run_until(site.now() + spec.forecast_interval);
    note(site.forecast(), site.now(), counted, watches);
  }
  site.run_until(midnight_of(counted.last + days_to_end + 1));

  Score score;
  for (const auto& [id, watch] : watches) {
    add_to(score, watch, site.finishes.at(id));
  }
  return score;
}

Duration percentile(std::vector<Duration> values, int percent) {
  std::ranges::sort(values);
  return values.at((values.size() * static_cast<std::size_t>(percent) + 99) / 100 - 1);
}

std::vector<Duration> magnitudes(std::vector<Duration> values) {
  for (Duration& value : values) {
    value = std::chrono::abs(value);
  }
  return values;
}

}  // namespace pwc::forecast::testing
