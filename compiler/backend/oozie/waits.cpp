#include "compiler/backend/oozie/waits.h"

#include <algorithm>
#include <set>
#include <utility>

#include <absl/strings/str_cat.h>
#include <fmt/core.h>

#include "compiler/backend/common/delays.h"
#include "compiler/backend/oozie/calendar.h"
#include "compiler/backend/oozie/reach.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/producers.h"

namespace pwc::backend::oozie {
namespace {

using dependencies::Series;

// A coordinator may start before the PBC jobs do. So many of those days show that it does not wait.
constexpr std::int64_t days_before_range = 40;

// Leaves out the literal text with which all of them start and end.
void trim_shared_text(ReachQuestion& question) {
  std::vector<plan::Shape*> shapes{&question.need.shape};
  for (std::vector<Series>& products : question.producers) {
    for (Series& product : products) {
      shapes.push_back(&product.shape);
    }
  }

  std::string_view head = question.need.shape.prefix;
  std::string_view tail = question.need.shape.suffix;
  for (const plan::Shape* shape : shapes) {
    while (!shape->prefix.starts_with(head)) {
      head.remove_suffix(1);
    }
    while (!shape->suffix.ends_with(tail)) {
      tail.remove_prefix(1);
    }
  }

  for (plan::Shape* shape : shapes) {
    shape->prefix.remove_prefix(head.size());
    shape->suffix.remove_suffix(tail.size());
  }
}

void append_key(std::string& key, const Series& series) {
  const std::string pieces = plan::key_of(series.shape.pieces, series.entry.span);
  absl::StrAppend(&key, "|", static_cast<std::uint32_t>(series.schedule));

  for (const std::string_view part : {series.shape.prefix, series.shape.suffix, {pieces}}) {
    key += fmt::format(",{}:{}", part.size(), part);
  }
}

std::int64_t key_number(std::optional<plan::NumberId> number) {
  return number ? static_cast<std::int64_t>(*number) : -1;
}

time::Day first_day_of(const plan::Plan& plan, const std::vector<Series>& products) {
  time::Day first = INT64_MAX;
  for (const Series& product : products) {
    first = std::min(first, extent(plan.schedules[product.schedule], plan.zone).first);
  }
  return first;
}

std::vector<time::Instant> nominal_times_of(const plan::Plan& plan, const plan::Job& job,
                                            const std::vector<plan::Moment>& runs) {
  const bool is_batch = std::holds_alternative<plan::Batch>(job.work);
  std::vector<time::Instant> times;
  times.reserve(runs.size());

  for (const plan::Moment& run : runs) {
    times.push_back(is_batch ? plan.zone.to_instant(run.day * time::seconds_per_day +
                                                    action_delay(plan, job, run))
                             : run.time);
  }
  return times;
}

}  // namespace

// No run is known of before its date begins.
std::int64_t action_delay(const plan::Plan& plan, const plan::Job& job, const plan::Moment& run) {
  constexpr std::int64_t century = 36'525 * time::seconds_per_day;
  return (std::clamp<std::int64_t>(delay_of(plan, job, run), 0, century) + 59) / 60 * 60;
}

std::vector<Wait> Waits::of(plan::JobId job, Clock clock) {
  std::vector<Wait> waits;
  for (std::size_t index = 0; index < plan_.jobs[job].needs.size(); ++index) {
    add_need(job, index, clock, waits);
  }
  return waits;
}

void Waits::add_need(plan::JobId id, std::size_t index, Clock clock, std::vector<Wait>& waits) {
  const plan::Job& job = plan_.jobs[id];
  const dependencies::Demand& demand = graph_.demands()[graph_.demands_of(id)[index]];
  const source::Span place = context_.program.origin(id).needs[index];

  const std::vector<Producers> producers = producers_of(demand);
  const std::optional<Outside> outside =
      std::holds_alternative<plan::Batch>(job.work) ? outside_of(demand, place) : std::nullopt;
  if (producers.empty() && !outside) {
    return;
  }

  const std::string name = describe(plan_.expressions, demand.written);
  const std::optional<Answer>& tracks = answer(job, demand, producers, outside, clock);
  if (!tracks) {
    context_.cannot_express(place, fmt::format("the days on which `{}` is needed", name))
        .note(
            "an input is a run of days that moves with the date, or that starts on a fixed day "
            "or with a month")
        .help("if there are only too many names, narrow `[dates]` in pwc.toml");
    return;
  }

  for (std::size_t group = 0; group < producers.size(); ++group) {
    for (const Feed* flag : producers[group].flags) {
      for (const std::vector<Share>& shares : (*tracks)[group]) {
        waits.push_back({*flag, &shares, place});
      }
    }
  }
  if (!outside) {
    return;
  }

  for (const std::string& done_flag : outside->done_flags) {
    for (const std::vector<Share>& shares : tracks->back()) {
      waits.push_back({{"data", outside->path.uri_template, done_flag}, &shares, place});
    }
  }
}

std::vector<Waits::Producers> Waits::producers_of(const dependencies::Demand& demand) const {
  std::map<std::string_view, std::pair<const Feed*, std::set<dependencies::SupplyId>>> by_flag;

  for (const dependencies::SupplyId supply : graph_.suppliers_of(demand)) {
    for (const dependencies::Use maker : graph_.supplies()[supply].makers) {
      if (const std::vector<Feed>& flags = names_[maker.job].flags; !flags.empty()) {
        auto& [flag, supplies] = by_flag[flags[maker.index].uri_template];
        flag = &flags[maker.index];
        supplies.insert(supply);
      }
    }
  }

  std::vector<Producers> groups;
  for (const auto& [path, entry] : by_flag) {
    const std::vector<dependencies::SupplyId> supplies(entry.second.begin(), entry.second.end());

    auto group = std::ranges::find(groups, supplies, &Producers::supplies);
    if (group == groups.end()) {
      group = groups.insert(groups.end(), {supplies});
    }
    group->flags.push_back(entry.first);
  }
  return groups;
}

// A product that is declared external counts as there, as it does for `pwc-run`.
std::optional<Waits::Outside> Waits::outside_of(const dependencies::Demand& demand,
                                                source::Span place) const {
  const plan::TextId text = demand.written;
  const bool is_unproduced = std::ranges::any_of(demand.match->misses, [&](const plan::Moment& at) {
    return !plan::is_external(plan_, plan::render(plan_.expressions, text, at));
  });

  // A need that names its flag is that file. Any other is the folder under each of its flags.
  Outside outside;
  for (const dependencies::SupplyId supply : graph_.suppliers_of(demand)) {
    const dependencies::Use maker = graph_.supplies()[supply].makers.front();

    if (std::holds_alternative<plan::Action>(plan_.jobs[maker.job].work)) {
      const ir::DatasetOrigin& dataset =
          context_.program.origin(maker.job).product_datasets[maker.index];
      outside.done_flags.insert(demand.done_flag ? "" : dataset.done_flag);
      outside.is_for_every_name = true;
    }
  }

  const bool is_data = demand.is_data || outside.is_for_every_name;
  if (!is_data && !is_unproduced) {
    return std::nullopt;
  }
  if (outside.done_flags.empty()) {
    outside.done_flags.insert(is_data ? "" : "_SUCCESS");
  }

  std::optional<OutsidePath> path =
      outside_path(plan_.expressions, text, outside.is_for_every_name);
  if (path) {
    outside.path = std::move(*path);
    outside.path.uri_template.insert(0, is_data ? "" : "${pwcFlags}/outside/");
    return outside;
  }

  if (is_unproduced || outside.is_for_every_name || !demand.match->has_links()) {
    context_
        .cannot_express(place, fmt::format("`{}` as a dataset", describe(plan_.expressions, text)))
        .note("a URI template can hold only the year, month and day of one date");
  }
  return std::nullopt;
}

const std::optional<Waits::Answer>& Waits::answer(const plan::Job& job,
                                                  const dependencies::Demand& demand,
                                                  const std::vector<Producers>& producers,
                                                  const std::optional<Outside>& outside,
                                                  Clock clock) {
  ReachQuestion question{demand.series};
  for (const Producers& group : producers) {
    std::vector<Series>& products = question.producers.emplace_back();
    for (const dependencies::SupplyId supply : group.supplies) {
      products.push_back(graph_.supplies()[supply].series);
    }
  }
  trim_shared_text(question);

  const auto* batch = std::get_if<plan::Batch>(&job.work);
  std::string key = absl::StrCat(clock.offset, ",", batch ? key_number(batch->start_after) : -2,
                                 outside ? 1 + int{outside->is_for_every_name} : 0);
  append_key(key, question.need);
  for (const std::vector<Series>& products : question.producers) {
    key += ';';
    std::ranges::for_each(products, [&](const Series& product) { append_key(key, product); });
  }

  const auto [entry, is_new] = answers_.try_emplace(std::move(key));
  if (!is_new) {
    return entry->second;
  }

  const std::vector<plan::Moment> runs =
      runs_on(plan_.schedules[job.schedule],
              {plan_.dates.first - days_before_range, plan_.dates.last}, plan_.zone);
  const std::vector<time::Instant> times = nominal_times_of(plan_, job, runs);

  // By the first-date rule, what PBC jobs would make outside their dates counts as there.
  question.runs = runs;
  question.outside_day = [&](std::size_t run, const plan::Moment& moment,
                             bool is_made) -> std::optional<time::Day> {
    if (!outside || (is_made && !outside->is_for_every_name)) {
      return std::nullopt;
    }
    if (!outside->path.day) {
      return clock.day_at(times[run]);
    }

    const time::Day day = outside->path.day_at(plan_.expressions, moment);
    return producers.empty() || plan_.dates.contains(day) ? std::optional(day) : std::nullopt;
  };

  const auto tracks = reach_of(plan_, question);
  if (!tracks) {
    return entry->second;
  }

  Answer found(tracks->size());
  for (std::size_t source = 0; source < tracks->size(); ++source) {
    Needed needed{runs, times};
    if (source < producers.size()) {
      needed.first_day = first_day_of(plan_, question.producers[source]);
    } else if (outside) {
      needed.first_day = producers.empty() ? earliest_day : plan_.dates.first;
      needed.grain = outside->path.grain;
    }

    for (const Track& track : (*tracks)[source]) {
      needed.days = track;
      std::optional<std::vector<Share>> shares = share_out(needed, clock, max_coordinators);
      if (!shares) {
        return entry->second;
      }
      found[source].push_back(std::move(*shares));
    }
  }
  return entry->second = std::move(found);
}

}  // namespace pwc::backend::oozie
