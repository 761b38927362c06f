#include "compiler/backend/airflow/sources.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <absl/container/flat_hash_set.h>

#include "compiler/dependencies/sample_dates.h"
#include "compiler/dependencies/shifted_dates.h"
#include "compiler/dependencies/stamp.h"
#include "runtime/plan/evaluate.h"

namespace pwc::backend::airflow {
namespace {

// The day that `need` prints, if it prints one just as `product` prints its own.
std::optional<plan::NumberId> day_printed_like(const plan::Expressions& expressions,
                                               const plan::Shape& need,
                                               const plan::Shape& product) {
  std::optional<plan::NumberId> day;

  const auto is_alike = [&](const plan::Piece& piece, const plan::Piece& model) {
    const auto* digits = std::get_if<plan::Digits>(&piece);
    const auto* model_digits = std::get_if<plan::Digits>(&model);
    if (digits == nullptr || model_digits == nullptr) {
      return piece == model;
    }

    const plan::Node& field = expressions.numbers[digits->number];
    day = day.value_or(field.left);
    return field.op == expressions.numbers[model_digits->number].op && field.left == day &&
           digits->width == model_digits->width && digits->pad == model_digits->pad;
  };

  const bool is_same = need.prefix == product.prefix && need.suffix == product.suffix &&
                       std::ranges::equal(need.pieces, product.pieces, is_alike);
  return is_same ? day : std::nullopt;
}

}  // namespace

bool includes(const time::DaySet& whole, time::DaySet part) {
  part -= whole;
  return part.empty();
}

const Sources& SourceFinder::of(plan::JobId job, std::size_t need) {
  const dependencies::DemandId id = graph_.demands_of(job)[need];
  const auto [entry, is_new] = found_.try_emplace(id);
  Sources& sources = entry->second;
  if (!is_new) {
    return sources;
  }

  const Demand& demand = graph_.demands()[id];
  const Supplies supplies = supplies_of(demand);
  sources.all = by_task(demand, supplies);
  sources.may_be_rewritten = may_be_rewritten(demand);

  if (!supplies.empty() && demand.series.daily(plan_) != nullptr && !sources.may_be_rewritten) {
    sources.made_on = printed_day(demand, supplies);
    if (!sources.made_on && is_made_on_same_day(demand, sources.all)) {
      sources.made_on = MakingDay{};
    }
  }
  return sources;
}

// With no link, a supply that is spelt alike may still make the name before the project's dates.
SourceFinder::Supplies SourceFinder::supplies_of(const Demand& demand) const {
  Supplies supplies;

  for (std::size_t index = 0; index < demand.candidates.size(); ++index) {
    const dependencies::Supply& supply = graph_.supplies()[demand.candidates[index]];
    const bool is_alike = supply.series.shape.prefix == demand.series.shape.prefix &&
                          supply.series.shape.suffix == demand.series.shape.suffix;

    if (demand.match->links[index] || demand.match->is_cut_short ||
        (is_alike && !demand.match->has_links())) {
      supplies.push_back(&supply);
    }
  }
  return supplies;
}

bool SourceFinder::may_be_rewritten(const Demand& demand) const {
  if (!demand.is_data) {
    return false;
  }

  std::set<TaskId> consumers;
  for (const dependencies::Use user : demand.users) {
    consumers.insert(layout_.task_of[user.job]);
  }
  const auto is_consumer = [&](dependencies::Use maker) {
    return consumers.contains(layout_.task_of[maker.job]);
  };

  for (std::size_t index = 0; index < demand.candidates.size(); ++index) {
    const std::optional<dependencies::Link>& link = demand.match->links[index];
    if (link && link->max_lag >= 0 &&
        std::ranges::any_of(graph_.supplies()[demand.candidates[index]].makers, is_consumer)) {
      return true;
    }
  }
  return false;
}

// The variants of a task that make one product count as one source.
std::vector<Source> SourceFinder::by_task(const Demand& demand, const Supplies& supplies) {
  std::map<std::tuple<TaskId, plan::TextId, std::string>, Source> sources;

  for (const dependencies::Supply* supply : supplies) {
    const Series& series = supply->series;
    const std::optional<plan::Bounds> within = distance(demand.series, series);

    for (const dependencies::Use& maker : supply->makers) {
      const TaskId task = layout_.task_of[maker.job];
      const auto [entry, is_new] =
          sources.try_emplace({task, series.entry.text, plan::key_of({}, series.entry.span)},
                              Source{task, series.entry, nullptr, within});
      Source& source = entry->second;

      if (const plan::Daily* daily = series.daily(plan_)) {
        time::DaySet days = is_new ? time::DaySet() : *source.days;
        source.days = layout_.calendars.intern(days |= daily->days);
      }
      if (within && source.within) {
        source.within = {std::min(within->low, source.within->low),
                         std::max(within->high, source.within->high)};
      }
    }
  }

  std::vector<Source> all;
  all.reserve(sources.size());
  for (const auto& [key, source] : sources) {
    all.push_back(source);
  }
  return all;
}

// The same text, made whenever it is needed, and on no earlier day that would count too.
bool SourceFinder::is_made_on_same_day(const Demand& demand, const std::vector<Source>& sources) {
  const plan::Entry& need = demand.series.entry;

  return !need.span && std::ranges::all_of(sources, [&](const Source& source) {
    return source.product == need && source.days != nullptr &&
           includes(*source.days, demand.series.daily(plan_)->days) &&
           (plan::is_undated(plan_.expressions, need) ||
            gives_each_name_once(need.text, source.days));
  });
}

// The need prints some day, and every supply prints its own date with one and the same shift.
std::optional<MakingDay> SourceFinder::printed_day(const Demand& demand,
                                                   const Supplies& supplies) const {
  const std::optional<std::int64_t> shift =
      dependencies::date_shift(plan_, supplies.front()->series);
  std::optional<plan::NumberId> day;

  for (const dependencies::Supply* supply : supplies) {
    if (!shift || dependencies::date_shift(plan_, supply->series) != shift) {
      return std::nullopt;
    }

    day = day_printed_like(plan_.expressions, demand.series.shape, supply->series.shape);
    if (!day) {
      return std::nullopt;
    }
  }

  if (!is_always_made(demand, supplies, *shift)) {
    return std::nullopt;
  }

  const bool is_own_day = dependencies::date_shift(plan_, demand.series) == shift;
  return is_own_day ? MakingDay{} : MakingDay{day, -*shift};
}

// A name that nothing makes is outside data, an external product or a mistake. Only a search
// tells those apart.
bool SourceFinder::is_always_made(const Demand& demand, const Supplies& supplies,
                                  std::int64_t shift) const {
  if (!demand.is_data) {
    return demand.match->misses.empty() && !demand.match->is_cut_short;
  }

  const std::optional<std::int64_t> need_shift = dependencies::date_shift(plan_, demand.series);
  if (!need_shift) {
    return false;
  }

  time::DaySet made;
  for (const dependencies::Supply* supply : supplies) {
    made |= supply->series.daily(plan_)->days;
  }
  return includes(made, demand.series.daily(plan_)->days.shifted(*need_shift - shift));
}

bool SourceFinder::gives_each_name_once(plan::TextId text, const time::DaySet* days) {
  const plan::Shape shape = plan::shape_of(plan_.expressions, text);
  const auto [entry, is_new] = are_distinct_.try_emplace({plan::key_of(shape.pieces, {}), days});

  if (is_new) {
    absl::flat_hash_set<std::string> names;
    entry->second = std::ranges::all_of(days->days(), [&](time::Day day) {
      return names.insert(plan::render(plan_.expressions, text, {day})).second;
    });
  }
  return entry->second;
}

// A sensor can search all the dates of PBC, but a coordinator may have a thousand years of runs.
std::optional<plan::Bounds> SourceFinder::distance(const Series& need, const Series& product) {
  if ((need.daily(plan_) != nullptr && product.daily(plan_) != nullptr) ||
      need.shape.prefix != product.shape.prefix) {
    return std::nullopt;
  }

  const std::optional<plan::Bounds> needed = reach_of(need);
  const std::optional<plan::Bounds> made = reach_of(product);
  if (!needed || !made) {
    return std::nullopt;
  }

  // For the leap days and clock changes that the samples did not meet.
  constexpr std::int64_t margin = 2;
  return plan::Bounds{needed->low - made->high - margin, needed->high - made->low + margin};
}

// How many days lie between a run and the dates in its names. The last runs show any drift.
std::optional<plan::Bounds> SourceFinder::reach_of(const Series& series) {
  const auto [entry, is_new] =
      reaches_.try_emplace({plan::key_of(series.shape.pieces, series.entry.span), series.schedule});
  const std::optional<dependencies::Stamp> stamp =
      dependencies::Stamp::of(plan_.expressions, series);
  const std::optional<plan::Moment> last = dependencies::last_run(plan_, series.schedule);

  std::optional<plan::Bounds>& reach = entry->second;
  if (!is_new || !stamp || !last) {
    return reach;
  }

  dependencies::Dates dates = dependencies::sample_dates(plan_, {&series, 1});
  dates.push_back({last->day - 31, last->day});

  for (const time::DateRange range : dates) {
    for (const plan::Moment& run :
         plan::runs_on(plan_.schedules[series.schedule], range, plan_.zone)) {
      const plan::Bounds named = stamp->over(run);
      const std::int64_t low = time::floor_divide(named.low, time::seconds_per_day) - run.day;
      const std::int64_t high = time::floor_divide(named.high, time::seconds_per_day) - run.day;
      reach = reach ? plan::Bounds{std::min(reach->low, low), std::max(reach->high, high)}
                    : plan::Bounds{low, high};
    }
  }
  return reach;
}

}  // namespace pwc::backend::airflow
