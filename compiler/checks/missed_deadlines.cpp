#include "compiler/checks/missed_deadlines.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "compiler/checks/deadline_margins.h"
#include "compiler/dependencies/sample_dates.h"
#include "compiler/dependencies/start_search.h"

namespace pwc::checks {
namespace {

using dependencies::Dates;
using Kind = plan::Deadline::Kind;

// The search takes about two seconds for these, and a little more for each job.
constexpr std::size_t base_search_steps = 16'000'000;
constexpr std::size_t search_steps_per_job = 2'000;
constexpr std::size_t steps_per_run = 4;

// Most misses show within a month, so every job's first month comes before any job's others.
constexpr time::Day first_days_searched = 32;

// This is long enough to meet both changes of the clocks.
constexpr time::Day days_of_seasons = 400;

struct PlacedDeadline {
  plan::Deadline deadline;
  source::Location place;
};

class MissFinder {
 public:
  explicit MissFinder(const Context& context)
      : context_(context),
        plan_(context.plan),
        delays_(context.graph, context.timings, context.deadlocks) {
    for (const project::RunPattern& pattern : context.project.settings.run_patterns) {
      if (pattern.key == "deadlines") {
        pattern_places_.push_back(pattern.place);
      }
    }
  }

  MissedDeadlines find() {
    std::vector<std::pair<plan::JobId, Margin>> open;
    Margins margins(plan_);

    for (std::size_t number = 0; number < plan_.jobs.size(); ++number) {
      const auto job = static_cast<plan::JobId>(number);
      const Margin margin =
          delays_.takes_part(job) ? margins.least_of(job, delays_.timing_of(job)) : Margin();

      if (margin.seconds < delays_.bound(job) && !finds_miss(job, first_dates(job, margin))) {
        open.emplace_back(job, margin);
      }
    }

    for (const auto& [job, margin] : open) {
      const bool is_missed = !search().is_exhausted() && finds_miss(job, all_dates(job, margin));
      if (!is_missed && search().is_exhausted()) {
        found_.unfinished.push_back(job);
      }
    }
    return std::move(found_);
  }

 private:
  dependencies::StartSearch& search() {
    return search_ ? *search_
                   : search_.emplace(context_.graph, delays_,
                                     base_search_steps + search_steps_per_job * plan_.jobs.size());
  }

  time::DateRange life_of(plan::JobId job) const {
    return plan::extent(plan_.schedules[plan_.jobs[job].schedule], plan_.zone);
  }

  // What holds the job up longest may be a template that has only a few late dates.
  Dates first_dates(plan::JobId job, const Margin& margin) const {
    const time::Day first = std::max(life_of(job).first, life_of(delays_.origin_of(job)).first);

    Dates dates{{first, first + first_days_searched - 1}};
    if (margin.day) {
      dates.push_back({*margin.day, *margin.day});
    }
    return dates;
  }

  Dates all_dates(plan::JobId job, const Margin& margin) {
    if (!context_.is_coordinator(job)) {
      return delays_.dates_of_clock_changes(job, margin.seconds).value_or(Dates{plan_.dates});
    }

    // The runs of a job that falls ever further behind never repeat themselves.
    if (delays_.may_fall_behind(job)) {
      return {life_of(job)};
    }

    // An SLA that changes from run to run, or a PBC job's wall clock, has a rhythm of its own.
    const std::vector<dependencies::Series> upstream = series_upstream_of(job);
    const bool has_seasons = std::ranges::any_of(upstream, [&](const dependencies::Series& series) {
      return series.daily(plan_) != nullptr;
    });
    const time::Day at_least =
        margin.day || has_seasons || !plan_.deadlines.empty() ? days_of_seasons : 0;

    Dates dates = upstream.empty() ? Dates{{life_of(job).first, life_of(job).first}}
                                   : dependencies::sample_dates(plan_, upstream);
    for (time::DateRange& range : dates) {
      range.last = std::max(range.last, range.first + at_least);
    }
    return dates;
  }

  // These are the needs and products through which the job may be delayed.
  std::vector<dependencies::Series> series_upstream_of(plan::JobId start) {
    const dependencies::Graph& graph = context_.graph;
    std::set<dependencies::DemandId> demands;
    std::set<dependencies::SupplyId> supplies;
    std::vector<dependencies::Series> all;

    for (std::vector<plan::JobId> pending{start}; !pending.empty();) {
      const plan::JobId job = pending.back();
      pending.pop_back();
      search().spend(steps_per_run);

      for (const dependencies::DemandId demand : graph.demands_of(job)) {
        if (!delays_.may_delay(job, demand) || !demands.insert(demand).second) {
          continue;
        }
        all.push_back(graph.demands()[demand].series);

        for (const dependencies::SupplyId id : graph.suppliers_of(graph.demands()[demand])) {
          if (supplies.insert(id).second) {
            const dependencies::Supply& supply = graph.supplies()[id];
            all.push_back(supply.series);
            std::ranges::transform(supply.makers, std::back_inserter(pending),
                                   &dependencies::Use::job);
          }
        }
      }
    }
    return all;
  }

  // A rare date upstream holds up all the jobs downstream, so the last miss's date is tried first.
  bool finds_miss(plan::JobId job, Dates dates) {
    if (!found_.misses.empty()) {
      const time::Day day = found_.misses.back().run.moment.day;
      dates.insert(dates.begin(), {day, day});
    }

    const plan::Schedule& schedule = plan_.schedules[plan_.jobs[job].schedule];
    const time::DateRange life = life_of(job);

    for (const time::DateRange range : dates) {
      for (time::Day day = std::max(range.first, life.first);
           day <= std::min(range.last, life.last) && !search().is_exhausted(); ++day) {
        search().spend(1);

        for (const plan::Moment& moment : plan::runs_on(schedule, {day, day}, plan_.zone)) {
          if (std::optional<Miss> miss = miss_of({job, moment})) {
            found_.misses.push_back(std::move(*miss));
            return true;
          }
        }
      }
    }
    return false;
  }

  std::vector<PlacedDeadline> placed_deadlines(const plan::Run& run) const {
    const std::string id = context_.id_of(run);
    std::vector<source::Location> places;

    const std::optional<std::size_t> pattern = plan_.deadlines.patterns().longest_match(id);
    if (pattern && plan_.deadlines[*pattern].seconds != 0) {
      places.push_back(pattern_places_[*pattern]);
    }
    for (const ir::SlaOrigin& sla : context_.program.origin(run.job).slas) {
      places.insert(places.end(), sla.limits.begin(), sla.limits.end());
    }

    std::vector<PlacedDeadline> placed;
    for (plan::Deadline& deadline : plan::deadlines_of(plan_, run, id)) {
      placed.push_back({std::move(deadline), places[placed.size()]});
    }
    return placed;
  }

  // Of several deadlines that a run misses, the one that it misses by most stands for all.
  std::optional<Miss> miss_of(const plan::Run& run) {
    const time::Instant latest_possible =
        dependencies::regular_due_time(plan_, run) + delays_.bound(run.job);
    std::optional<Miss> worst;
    search().spend(steps_per_run);

    for (auto& [deadline, place] : placed_deadlines(run)) {
      const std::int64_t needed =
          time_needed(deadline.kind, deadline.step, delays_.timing_of(run.job));
      const std::int64_t last_start = deadline.seconds - needed;
      Miss miss{.run = run, .deadline = deadline, .place = place, .chain = {.origin = run}};

      if (deadline.kind == Kind::Duration) {
        miss.excess = needed > 0 ? needed - deadline.seconds : 0;
      } else if (auto start = last_start < latest_possible ? search().start_after(run, last_start)
                                                           : std::nullopt) {
        miss.excess = start->time - last_start;
        miss.chain = std::move(start->chain);
      }

      if (miss.excess > (worst ? worst->excess : 0)) {
        worst = std::move(miss);
      }
    }
    return worst;
  }

  const Context& context_;
  const plan::Plan& plan_;
  dependencies::Delays delays_;
  std::vector<source::Location> pattern_places_;

  // There is no search until a bound leaves a deadline open.
  std::optional<dependencies::StartSearch> search_;

  MissedDeadlines found_;
};

}  // namespace

MissedDeadlines find_missed_deadlines(const Context& context) {
  return MissFinder(context).find();
}

}  // namespace pwc::checks
