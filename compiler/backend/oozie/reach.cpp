#include "compiler/backend/oozie/reach.h"

#include <algorithm>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "runtime/plan/evaluate.h"

namespace pwc::backend::oozie {
namespace {

constexpr std::int64_t max_steps = 50'000'000;
constexpr std::int64_t max_names_made = 5'000'000;
constexpr std::size_t max_tracks = 64;

struct Making {
  time::Day day = 0;
  std::size_t producer = 0;
};

// In order of days.
struct Makings {
  std::vector<Making> dated;
  std::vector<Making> undated;
};

// Ascending, with a gap between any two.
using Stretches = std::vector<time::DateRange>;

void add_day(Stretches& stretches, time::Day day) {
  const auto at = std::ranges::lower_bound(stretches, day - 1, {}, &time::DateRange::last);
  if (at == stretches.end() || day < at->first - 1) {
    stretches.insert(at, {day, day});
    return;
  }

  *at = {std::min(at->first, day), std::max(at->last, day)};
  if (const auto next = at + 1; next != stretches.end() && next->first == at->last + 1) {
    at->last = next->last;
    stretches.erase(next);
  }
}

// Ascending.
plan::Items items_of(const plan::Expressions& expressions, const plan::Entry& entry,
                     const plan::Moment& run) {
  plan::Items items =
      entry.span ? plan::evaluate(expressions, *entry.span, run) : plan::Items{.count = 1};
  if (items.step < 0) {
    items = {items[items.count - 1], -items.step, items.count};
  }
  return items;
}

class ReachFinder {
 public:
  ReachFinder(const plan::Plan& plan, const ReachQuestion& question)
      : plan_(plan), question_(question), found_(question.producers.size() + 1) {}

  std::optional<std::vector<std::vector<Track>>> find() {
    if (!list_makings()) {
      return std::nullopt;
    }

    const plan::Entry& entry = question_.need.entry;
    const bool names_follow_items = entry.span && plan::is_undated(plan_.expressions, {entry.text});
    std::vector<std::vector<Track>> tracks(found_.size());
    plan::Items done;

    for (std::size_t run = 0; run < question_.runs.size(); ++run) {
      plan::Moment moment = question_.runs[run];
      const plan::Items items = items_of(plan_.expressions, entry, moment);

      // A span that only grows, as "every day since launch" does, is not gone through again.
      if (!names_follow_items || !is_settled_ || items.first != done.first ||
          items.count < done.count) {
        for (Stretches& stretches : found_) {
          stretches.clear();
        }
        is_settled_ = true;
        done.count = 0;
      }

      for (std::int64_t index = done.count; index < items.count; ++index) {
        moment.item = items[index];
        add_need(run, moment);
      }
      done = items;

      if (steps_ > max_steps || !record(run, tracks)) {
        return std::nullopt;
      }
    }
    return tracks;
  }

 private:
  bool list_makings() {
    for (std::size_t producer = 0; producer < question_.producers.size(); ++producer) {
      for (const dependencies::Series& series : question_.producers[producer]) {
        list_makings(series, producer);
      }
    }

    for (auto& [name, makings] : makings_) {
      std::ranges::sort(makings.dated, {}, &Making::day);
      std::ranges::sort(makings.undated, {}, &Making::day);
    }
    return steps_ <= max_names_made;
  }

  void list_makings(const dependencies::Series& series, std::size_t producer) {
    const bool is_undated = plan::is_undated(plan_.expressions, series.entry);

    for (plan::Moment run : runs_on(plan_.schedules[series.schedule], plan_.dates, plan_.zone)) {
      const plan::Items items = items_of(plan_.expressions, series.entry, run);

      for (std::int64_t index = 0; index < items.count && ++steps_ <= max_names_made; ++index) {
        run.item = items[index];
        series.spell(name_, plan_.expressions, run);

        Makings& makings = makings_[name_];
        (is_undated ? makings.undated : makings.dated).push_back({run.day, producer});
      }
    }
  }

  void add_need(std::size_t run, const plan::Moment& moment) {
    ++steps_;
    auto makings = makings_.end();

    if (!makings_.empty()) {
      question_.need.spell(name_, plan_.expressions, moment);
      makings = makings_.find(name_);
    }
    if (makings != makings_.end()) {
      add_producers(makings->second, moment.day);
    }

    if (const auto day = question_.outside_day(run, moment, makings != makings_.end())) {
      add_day(found_.back(), *day);
    }
  }

  // By the rule that `plan::Producers::of` states.
  void add_producers(const Makings& makings, time::Day day) {
    const auto& [dated, undated] = makings;
    const auto later_dated = std::ranges::upper_bound(dated, day, {}, &Making::day);
    const auto later_undated = std::ranges::upper_bound(undated, day, {}, &Making::day);
    is_settled_ = is_settled_ && later_dated == dated.end() && undated.empty();

    add_all({dated.begin(), later_dated});
    if (later_undated != undated.begin()) {
      add_those_on(undated, std::prev(later_undated)->day);
    } else if (later_dated == dated.begin()) {
      const time::Day first = std::min(dated.empty() ? INT64_MAX : dated.front().day,
                                       undated.empty() ? INT64_MAX : undated.front().day);
      add_those_on(dated, first);
      add_those_on(undated, first);
    }
  }

  void add_those_on(const std::vector<Making>& makings, time::Day day) {
    add_all({std::ranges::lower_bound(makings, day, {}, &Making::day),
             std::ranges::upper_bound(makings, day, {}, &Making::day)});
  }

  void add_all(std::span<const Making> makings) {
    steps_ += std::ssize(makings);
    for (const Making& making : makings) {
      add_day(found_[making.producer], making.day);
    }
  }

  bool record(std::size_t run, std::vector<std::vector<Track>>& tracks) const {
    for (std::size_t source = 0; source < found_.size(); ++source) {
      const Stretches& stretches = found_[source];
      if (stretches.size() > max_tracks) {
        return false;
      }

      for (std::size_t index = 0; index < stretches.size(); ++index) {
        if (index == tracks[source].size()) {
          tracks[source].emplace_back(question_.runs.size());
        }
        tracks[source][index][run] = stretches[stretches.size() - 1 - index];
      }
    }
    return true;
  }

  const plan::Plan& plan_;
  const ReachQuestion& question_;
  absl::flat_hash_map<std::string, Makings> makings_;
  std::string name_;
  std::int64_t steps_ = 0;

  // What the run in hand waits for, and whether a later run would wait for the same.
  std::vector<Stretches> found_;
  bool is_settled_ = true;
};

}  // namespace

std::optional<std::vector<std::vector<Track>>> reach_of(const plan::Plan& plan,
                                                        const ReachQuestion& question) {
  return ReachFinder(plan, question).find();
}

}  // namespace pwc::backend::oozie
