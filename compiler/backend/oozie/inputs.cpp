#include "compiler/backend/oozie/inputs.h"

#include <algorithm>
#include <set>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/backend/oozie/calendar.h"
#include "compiler/backend/oozie/uri_template.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/shape.h"

namespace pwc::backend::oozie {
namespace {

std::vector<time::Instant> nominal_times_of(const plan::Plan& plan, plan::JobId job,
                                            const std::vector<plan::Moment>& runs) {
  const bool is_batch = std::holds_alternative<plan::Batch>(plan.jobs[job].work);
  std::vector<time::Instant> times;
  times.reserve(runs.size());

  for (const plan::Moment& run : runs) {
    times.push_back(is_batch ? plan.zone.to_instant(run.day * time::seconds_per_day +
                                                    action_delay(lower::delay_of(plan, {job, run})))
                             : run.time);
  }
  return times;
}

// If a path prints no date, any instance has it. That of the action's own day is the plainest.
void move_to_action_days(lower::Track& track, const NeededDays& needed, ServerClock clock) {
  for (std::size_t run = 0; run < track.size(); ++run) {
    if (track[run].size() > 0) {
      const std::int64_t shift = clock.day_at(needed.nominal_times[run]) - needed.runs[run].day;
      track[run] = {track[run].first + shift, track[run].last + shift};
    }
  }
}

}  // namespace

// Oozie counts in minutes, and no run is known of before its date begins.
std::int64_t action_delay(std::int64_t delay) {
  constexpr std::int64_t century = 36'525 * time::seconds_per_day;
  return lower::whole_minutes(std::min(delay, century)) * time::seconds_per_minute;
}

std::vector<Input> Inputs::of(plan::JobId job, ServerClock clock) {
  std::vector<Input> inputs;

  for (std::size_t index = 0; index < waits_.of_job[job].size(); ++index) {
    const source::Location place = context_.program.origin(job).needs[index];
    lower::DaysQuery query{waits_.of_job[job][index]};

    std::vector<std::vector<Dataset>> sources = add_flags(query);
    sources.push_back(add_outside_data(query, place));
    if (query.groups.empty() && !query.outside) {
      continue;
    }

    const auto [entry, is_new] = tracks_.try_emplace(
        {lower::key_of(plan_, waits_, query), context_.jobs[job].timing, clock.offset});
    std::optional<Tracks>& tracks = entry->second;
    if (is_new) {
      tracks = tracks_of(query, job, clock);
    }

    if (!tracks) {
      const std::string name = describe_briefly(plan_.expressions, waits_[query.wait].written);
      context_.cannot_express(place, fmt::format("the days on which `{}` is needed", name))
          .note(
              "an input is a run of days that moves with the date, or that starts on a fixed day "
              "or with a month")
          .help("if there are only too many names, narrow `[dates]` in pwc.toml");
      continue;
    }

    for (std::size_t source = 0; source < sources.size(); ++source) {
      for (const Dataset& dataset : sources[source]) {
        for (const std::vector<RunGroup>& groups : (*tracks)[source]) {
          inputs.push_back({dataset, &groups, place});
        }
      }
    }
  }
  return inputs;
}

// Flags that stand for the same products are waited for on the same days.
std::vector<std::vector<Dataset>> Inputs::add_flags(lower::DaysQuery& query) const {
  std::map<std::string_view, std::pair<const Dataset*, std::set<lower::ProductId>>> by_flag;

  for (const lower::ProductId product : waits_[query.wait].products) {
    for (const lower::Producer producer : waits_.products[product].producers) {
      if (const std::vector<Dataset>& flags = names_[producer.job].flags; !flags.empty()) {
        auto& [flag, products] = by_flag[flags[producer.index].uri_template];
        flag = &flags[producer.index];
        products.insert(product);
      }
    }
  }

  std::vector<std::vector<Dataset>> flags;
  for (const auto& [path, entry] : by_flag) {
    const std::vector<lower::ProductId> products(entry.second.begin(), entry.second.end());
    const std::size_t group = std::ranges::find(query.groups, products) - query.groups.begin();

    if (group == query.groups.size()) {
      query.groups.push_back(products);
      flags.emplace_back();
    }
    flags[group].push_back(*entry.first);
  }
  return flags;
}

std::vector<Dataset> Inputs::add_outside_data(lower::DaysQuery& query,
                                              source::Location place) const {
  const lower::Wait& wait = waits_[query.wait];
  if (!wait.outside) {
    return {};
  }

  // A path in HDFS has no colon.
  const bool fits_flag =
      !wait.is_data && !absl::StrContains(plan::skeleton_of(plan_.expressions, wait.written), ':');
  if (wait.outside->is_awaited && wait.outside->is_required &&
      !wait.outside->is_made_by_coordinator && !fits_flag) {
    const std::string name = describe_briefly(plan_.expressions, wait.written);
    context_.cannot_express(place, fmt::format("`{}` as an awaited product", name))
        .note("such a product is a flag named after it, so it can be no URI and have no colon");
    return {};
  }

  const std::optional<UriTemplate> path =
      uri_template_of(plan_.expressions, wait.written, wait.outside->is_made_by_coordinator);
  if (!path) {
    if (wait.outside->is_required) {
      const std::string name = describe_briefly(plan_.expressions, wait.written);
      context_.cannot_express(place, fmt::format("`{}` as a dataset", name))
          .note("a URI template can hold only the year, month and day of one date");
    }
    return {};
  }
  query.outside = path->date;

  // A name that is no path gets a flag, which somebody has to make by hand.
  if (wait.outside->done_flags.empty()) {
    return {{"data", "${pwcFlags}/outside/" + path->text, "_SUCCESS"}};
  }

  std::vector<Dataset> datasets;
  for (const std::string& done_flag : wait.outside->done_flags) {
    datasets.push_back({"data", path->text, done_flag});
  }
  return datasets;
}

std::optional<Inputs::Tracks> Inputs::tracks_of(const lower::DaysQuery& query, plan::JobId job,
                                                ServerClock clock) const {
  std::optional<lower::AwaitedDays> awaited = lower::awaited_days(plan_, waits_, query);
  if (!awaited) {
    return std::nullopt;
  }

  const std::vector<time::Instant> times = nominal_times_of(plan_, job, awaited->runs);
  Tracks tracks;

  for (lower::AwaitedDays::Source& source : awaited->sources) {
    const lower::PathDate* date =
        tracks.size() == query.groups.size() && query.outside ? &*query.outside : nullptr;
    NeededDays needed{
        awaited->runs, times, {}, source.first_day, date ? date->unit : DateUnit::Day};
    tracks.emplace_back();

    for (lower::Track& track : source.tracks) {
      if (date && !date->day) {
        move_to_action_days(track, needed, clock);
      }
      needed.days = track;

      std::optional<std::vector<RunGroup>> groups = group_runs(needed, clock, max_coordinators);
      if (!groups) {
        return std::nullopt;
      }
      tracks.back().push_back(std::move(*groups));
    }
  }
  return tracks;
}

}  // namespace pwc::backend::oozie
