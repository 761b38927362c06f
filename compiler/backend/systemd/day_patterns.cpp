#include "compiler/backend/systemd/day_patterns.h"

#include <algorithm>
#include <set>

namespace pwc::backend::systemd {
namespace {

// systemd counts no further back from the end of a month than February reaches.
constexpr int max_from_end = 28;

// A day's kind is all that a pattern can see of it.
struct DayKind {
  int month = 0;
  int day = 0;
  int weekday = 0;
  int from_end = 0;

  auto operator<=>(const DayKind&) const = default;
};

DayKind kind_of(time::Day day) {
  const time::CivilDate date = time::to_civil(day);
  return {date.month, date.day, (time::weekday(day) + 6) % 7 + 1,
          time::days_in_month(date.year, date.month) - date.day + 1};
}

class Coverer {
 public:
  Coverer(const time::DaySet& days, time::DateRange window) {
    std::set<DayKind> wanted;
    for (const time::Day day : days.days()) {
      wanted.insert(kind_of(day));
    }

    std::set<DayKind> unwanted;
    for (time::Day day = window.first; day <= window.last; ++day) {
      if (!days.contains(day) && !wanted.contains(kind_of(day))) {
        unwanted.insert(kind_of(day));
      }
    }

    uncovered_.assign(wanted.begin(), wanted.end());
    unwanted_.assign(unwanted.begin(), unwanted.end());
  }

  std::vector<DayPattern> cover() {
    std::vector<DayPattern> patterns;
    while (!uncovered_.empty()) {
      const DayPattern& pattern = patterns.emplace_back(best_around(uncovered_.front()));
      std::erase_if(uncovered_, [&](const DayKind& kind) { return matches(pattern, kind); });
    }
    return patterns;
  }

 private:
  static bool matches(const DayPattern& pattern, const DayKind& kind) {
    const int day = pattern.counts_from_end ? kind.from_end : kind.day;
    return ((pattern.weekdays >> kind.weekday) & (pattern.months >> kind.month) &
            (pattern.days >> day) & 1) != 0;
  }

  static std::ptrdiff_t count(const std::vector<DayKind>& kinds, const DayPattern& pattern) {
    return std::ranges::count_if(kinds,
                                 [&](const DayKind& kind) { return matches(pattern, kind); });
  }

  DayPattern best_around(const DayKind& seed) const {
    const DayPattern from_start = grow({1U << seed.weekday, 1U << seed.month, 1U << seed.day});
    if (seed.from_end > max_from_end) {
      return from_start;
    }

    const DayPattern from_end =
        grow({1U << seed.weekday, 1U << seed.month, 1U << seed.from_end, true});
    const auto merit = [this](const DayPattern& pattern) {
      return std::pair(-count(unwanted_, pattern), count(uncovered_, pattern));
    };
    return merit(from_end) > merit(from_start) ? from_end : from_start;
  }

  DayPattern grow(DayPattern pattern) const {
    widen(pattern, &DayPattern::weekdays, DayPattern::all_weekdays, 7);
    widen(pattern, &DayPattern::months, DayPattern::all_months, 12);
    widen(pattern, &DayPattern::days, DayPattern::all_days,
          pattern.counts_from_end ? max_from_end : 31);

    pattern.counts_from_end = pattern.counts_from_end && pattern.days != DayPattern::all_days;
    return pattern;
  }

  // The field takes every value if that does no harm, and otherwise the values that only help.
  void widen(DayPattern& pattern, std::uint32_t DayPattern::*field, std::uint32_t all,
             int last_value) const {
    DayPattern trial = pattern;
    trial.*field = all;
    if (count(unwanted_, trial) == 0) {
      pattern = trial;
      return;
    }

    for (int value = 1; value <= last_value; ++value) {
      trial.*field = 1U << value;
      if (count(unwanted_, trial) == 0 && count(uncovered_, trial) > 0) {
        pattern.*field |= trial.*field;
      }
    }
  }

  std::vector<DayKind> uncovered_;
  std::vector<DayKind> unwanted_;
};

}  // namespace

std::vector<DayPattern> cover(const time::DaySet& days, time::DateRange window) {
  if (days == time::DaySet(window) && !days.empty()) {
    return {DayPattern()};
  }
  return Coverer(days, window).cover();
}

}  // namespace pwc::backend::systemd
