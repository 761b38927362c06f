#include "compiler/lower/awaited_days.h"

#include <algorithm>
#include <span>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "compiler/dependencies/series.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/search/producer_rule.h"

namespace pwc::lower {
namespace {

using dependencies::Series;
using Wanted = plan::NameSearch::Wanted;

constexpr std::int64_t max_steps = 50'000'000;
constexpr std::int64_t max_names_made = 5'000'000;
constexpr std::size_t max_tracks = 64;

// A coordinator may start before the PBC jobs do. This many such days show that it does not wait.
constexpr std::int64_t days_before_range = 40;

// A query's names are compared without the literal text with which all of them start and end.
struct ComparedSeries {
  Series need;
  std::vector<std::vector<Series>> groups;

  ComparedSeries(const plan::Plan& plan, const Waits& waits, const DaysQuery& query)
      : need(Series::of(plan, waits[query.wait].name, waits[query.wait].schedule)) {
    for (const std::vector<ProductId>& products : query.groups) {
      std::vector<Series>& group = groups.emplace_back();
      for (const ProductId id : products) {
        group.push_back(Series::of(plan, waits.products[id].name, waits.products[id].schedule));
      }
    }
    trim_shared_text();
  }

  void trim_shared_text() {
    std::vector<plan::Shape*> shapes{&need.shape};
    for (std::vector<Series>& group : groups) {
      for (Series& product : group) {
        shapes.push_back(&product.shape);
      }
    }
    plan::trim_shared_text(shapes);
  }
};

void append_key(std::string& key, const Series& series) {
  const std::string pieces = plan::key_of(series.shape.pieces, series.entry.span);
  key += fmt::format("|{}", static_cast<std::uint32_t>(series.schedule));

  for (const std::string_view part : {series.shape.prefix, series.shape.suffix, {pieces}}) {
    key += fmt::format(",{}:{}", part.size(), part);
  }
}

struct GroupRun {
  time::Day day = 0;
  std::size_t group = 0;
};

// The runs that give one name are kept in order of days.
struct RunsOfName {
  std::vector<GroupRun> dated;
  std::vector<GroupRun> undated;

  // This is the search that `plan::apply_producer_rule` asks for.
  std::vector<GroupRun> find(time::DateRange dates, Wanted wanted) const {
    std::vector<GroupRun> found;
    if (wanted != Wanted::LastDay) {
      append(dated, dates, wanted, found);
    }
    if (wanted != Wanted::All) {
      append(undated, dates, wanted, found);
    }
    return found;
  }

  static void append(std::span<const GroupRun> runs, time::DateRange dates, Wanted wanted,
                     std::vector<GroupRun>& found) {
    runs = within(runs, dates);
    if (wanted != Wanted::All && !runs.empty()) {
      const time::Day day = wanted == Wanted::FirstDay ? runs.front().day : runs.back().day;
      runs = within(runs, {day, day});
    }
    found.insert(found.end(), runs.begin(), runs.end());
  }

  static std::span<const GroupRun> within(std::span<const GroupRun> runs, time::DateRange dates) {
    return {std::ranges::lower_bound(runs, dates.first, {}, &GroupRun::day),
            std::ranges::upper_bound(runs, dates.last, {}, &GroupRun::day)};
  }
};

// The ranges ascend, with a gap between any two.
using DateRanges = std::vector<time::DateRange>;

void add_day(DateRanges& ranges, time::Day day) {
  const auto at = std::ranges::lower_bound(ranges, day - 1, {}, &time::DateRange::last);
  if (at == ranges.end() || day < at->first - 1) {
    ranges.insert(at, {day, day});
    return;
  }

  *at = {std::min(at->first, day), std::max(at->last, day)};
  if (const auto next = at + 1; next != ranges.end() && next->first == at->last + 1) {
    at->last = next->last;
    ranges.erase(next);
  }
}

plan::Items ascending_items(const plan::Expressions& expressions, const plan::Entry& entry,
                            const plan::Moment& run) {
  plan::Items items =
      entry.span ? plan::evaluate(expressions, *entry.span, run) : plan::Items{.count = 1};
  if (items.step < 0) {
    items = {items[items.count - 1], -items.step, items.count};
  }
  return items;
}

// The month or the year of a path begins on this day.
time::Day first_day_of_unit(time::Day day, DateUnit unit) {
  if (unit == DateUnit::Day) {
    return day;
  }

  const time::CivilDate date = time::to_civil(day);
  return time::first_of_month(date.year, unit == DateUnit::Month ? date.month : 1);
}

class DayFinder {
 public:
  DayFinder(const plan::Plan& plan, const Waits& waits, const DaysQuery& query)
      : plan_(plan),
        wait_(waits[query.wait]),
        query_(query),
        series_(plan, waits, query),
        found_(query.groups.size() + 1) {}

  std::optional<AwaitedDays> find() {
    if (!list_products()) {
      return std::nullopt;
    }

    const plan::Entry& entry = wait_.name;
    const bool names_follow_items = entry.span && plan::is_undated(plan_.expressions, {entry.text});
    AwaitedDays days = without_tracks();
    plan::Items done;

    for (std::size_t run = 0; run < days.runs.size(); ++run) {
      plan::Moment moment = days.runs[run];
      const plan::Items items = ascending_items(plan_.expressions, entry, moment);

      // A span that only grows, as "every day since launch" does, is not gone through again.
      if (!names_follow_items || !is_settled_ || items.first != done.first ||
          items.count < done.count) {
        for (DateRanges& ranges : found_) {
          ranges.clear();
        }
        is_settled_ = true;
        done.count = 0;
      }

      for (std::int64_t index = done.count; index < items.count; ++index) {
        moment.item = items[index];
        add_need(moment);
      }
      done = items;

      if (steps_ > max_steps || !record(run, days)) {
        return std::nullopt;
      }
    }
    return days;
  }

 private:
  AwaitedDays without_tracks() const {
    const time::DateRange dates{plan_.dates.first - days_before_range, plan_.dates.last};
    AwaitedDays days{runs_on(plan_.schedules[wait_.schedule], dates, plan_.zone)};

    for (const std::vector<Series>& group : series_.groups) {
      time::Day first = INT64_MAX;
      for (const Series& product : group) {
        first = std::min(first, extent(plan_.schedules[product.schedule], plan_.zone).first);
      }
      days.sources.push_back({first});
    }

    days.sources.push_back({series_.groups.empty() ? INT32_MIN : plan_.dates.first});
    return days;
  }

  bool list_products() {
    for (std::size_t group = 0; group < series_.groups.size(); ++group) {
      for (const Series& product : series_.groups[group]) {
        list_product(product, group);
      }
    }

    for (auto& [name, runs] : runs_by_name_) {
      std::ranges::sort(runs.dated, {}, &GroupRun::day);
      std::ranges::sort(runs.undated, {}, &GroupRun::day);
    }
    return steps_ <= max_names_made;
  }

  void list_product(const Series& product, std::size_t group) {
    const bool is_undated = plan::is_undated(plan_.expressions, product.entry);

    for (plan::Moment run : runs_on(plan_.schedules[product.schedule], plan_.dates, plan_.zone)) {
      const plan::Items items = ascending_items(plan_.expressions, product.entry, run);

      for (std::int64_t index = 0; index < items.count && ++steps_ <= max_names_made; ++index) {
        run.item = items[index];
        product.render_name(name_, plan_.expressions, run);

        RunsOfName& runs = runs_by_name_[name_];
        (is_undated ? runs.undated : runs.dated).push_back({run.day, group});
      }
    }
  }

  void add_need(const plan::Moment& moment) {
    ++steps_;
    auto runs = runs_by_name_.end();

    if (!runs_by_name_.empty()) {
      series_.need.render_name(name_, plan_.expressions, moment);
      runs = runs_by_name_.find(name_);
    }

    const bool is_made = runs != runs_by_name_.end();
    if (is_made) {
      add_producers(runs->second, moment.day);
    }
    if (query_.outside && (!is_made || (wait_.outside && wait_.outside->is_made_by_coordinator))) {
      add_outside(*query_.outside, moment);
    }
  }

  void add_producers(const RunsOfName& runs, time::Day day) {
    is_settled_ = is_settled_ && runs.undated.empty() && runs.dated.back().day <= day;

    const auto search = [&](time::DateRange dates, Wanted wanted) {
      return runs.find(dates, wanted);
    };
    for (const GroupRun& run : plan::apply_producer_rule(day, search, &GroupRun::day)) {
      ++steps_;
      add_day(found_[run.group], run.day);
    }
  }

  void add_outside(const PathDate& date, const plan::Moment& moment) {
    if (!date.day) {
      add_day(found_.back(), moment.day);
      return;
    }

    // What PBC jobs would make outside their dates counts as there.
    const time::Day day =
        first_day_of_unit(plan::evaluate(plan_.expressions, *date.day, moment), date.unit);
    if (series_.groups.empty() || plan_.dates.contains(day)) {
      add_day(found_.back(), day);
    }
  }

  bool record(std::size_t run, AwaitedDays& days) const {
    for (std::size_t source = 0; source < found_.size(); ++source) {
      const DateRanges& ranges = found_[source];
      if (ranges.size() > max_tracks) {
        return false;
      }

      std::vector<Track>& tracks = days.sources[source].tracks;
      for (std::size_t index = 0; index < ranges.size(); ++index) {
        if (index == tracks.size()) {
          tracks.emplace_back(days.runs.size());
        }
        tracks[index][run] = ranges[ranges.size() - 1 - index];
      }
    }
    return true;
  }

  const plan::Plan& plan_;
  const Wait& wait_;
  const DaysQuery& query_;
  const ComparedSeries series_;
  absl::flat_hash_map<std::string, RunsOfName> runs_by_name_;
  std::string name_;
  std::int64_t steps_ = 0;

  // These say what the run in hand waits for, and whether a later run would wait for the same.
  std::vector<DateRanges> found_;
  bool is_settled_ = true;
};

}  // namespace

std::optional<AwaitedDays> awaited_days(const plan::Plan& plan, const Waits& waits,
                                        const DaysQuery& query) {
  return DayFinder(plan, waits, query).find();
}

std::string key_of(const plan::Plan& plan, const Waits& waits, const DaysQuery& query) {
  const ComparedSeries series(plan, waits, query);
  const std::optional<OutsideData>& outside = waits[query.wait].outside;
  std::string key = fmt::format("{:d}{:d}", query.outside.has_value(),
                                outside && outside->is_made_by_coordinator);

  append_key(key, series.need);
  for (const std::vector<Series>& group : series.groups) {
    key += ';';
    for (const Series& product : group) {
      append_key(key, product);
    }
  }
  return key;
}

}  // namespace pwc::lower
