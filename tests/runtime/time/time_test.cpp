#include <random>
#include <set>

#include <gtest/gtest.h>

#include "runtime/time/day_set.h"
#include "runtime/time/recurrence.h"

namespace pwc::time {
namespace {

Day day(std::string_view text) {
  return parse_date(text).value();
}

Instant utc(std::string_view date, int hour, int minute = 0) {
  return day(date) * seconds_per_day + hour * seconds_per_hour + minute * seconds_per_minute;
}

TEST(Civil, ReadsOnlyRealDatesInFull) {
  EXPECT_EQ(parse_date("1970-01-02"), 1);
  EXPECT_EQ(parse_date("2015-02-29"), std::nullopt);
  EXPECT_EQ(parse_date("2015-4-1"), std::nullopt);
  EXPECT_EQ(parse_dates("2015-04-01,"), std::nullopt);
  EXPECT_EQ(parse_dates("2016-02-28,2016-03-01")->size(), 3);
}

TEST(Zone, IsNamedOnlyByTzdata) {
  EXPECT_TRUE(Zone::find("Asia/Seoul"));
  EXPECT_FALSE(Zone::find("Europe/Berln"));
  EXPECT_FALSE(Zone::find("localtime"));
  EXPECT_FALSE(Zone::find("/usr/share/zoneinfo/UTC"));
  EXPECT_EQ(Zone::find(Zone::fixed(-5400).name())->fixed_offset(), -5400);
}

TEST(Recurrence, IndexAtInvertsAt) {
  const Zone berlin = Zone::find("Europe/Berlin").value();

  for (const auto unit :
       {Recurrence::Unit::Minute, Recurrence::Unit::Day, Recurrence::Unit::Month}) {
    const Recurrence recurrence{utc("2020-01-31", 1, 30), 1, unit, berlin};
    for (std::int64_t index = -500; index < 12'000; ++index) {
      ASSERT_EQ(recurrence.index_at(recurrence.at(index)), index);
      ASSERT_EQ(recurrence.index_at(recurrence.at(index) - 1), index - 1);
    }
  }
}

TEST(DaySet, IncludesOnlyItsSubsets) {
  const DaySet days(DateRange{-70, 70});

  EXPECT_TRUE(days.includes(days));
  EXPECT_TRUE(days.includes(DaySet()));
  EXPECT_TRUE(days.includes(DaySet(DateRange{0, 64})));
  EXPECT_FALSE(days.includes(DaySet(DateRange{0, 71})));
  EXPECT_FALSE(days.includes(DaySet(DateRange{-300, -299})));
  EXPECT_FALSE(DaySet().includes(days));
}

TEST(DaySet, BehavesLikeASet) {
  std::mt19937 random(1);

  for (int round = 0; round < 200; ++round) {
    std::set<Day> expected;
    DaySet days;

    for (int step = 0; step < 6; ++step) {
      const Day first = static_cast<Day>(random() % 400) - 200;
      const DateRange range{first, first + static_cast<Day>(random() % 150)};

      if (step % 3 == 0) {
        days |= DaySet(range);
        for (Day member = range.first; member <= range.last; ++member) {
          expected.insert(member);
        }
      } else if (step % 3 == 1) {
        days -= DaySet(range);
        std::erase_if(expected, [&](Day member) { return range.contains(member); });
      } else {
        days &= DaySet::where({-400, 400}, [&](Day member) { return member % 3 != first % 3; });
        std::erase_if(expected, [&](Day member) { return member % 3 == first % 3; });
      }

      ASSERT_EQ(days.days(), std::vector(expected.begin(), expected.end()));
      const auto next = expected.lower_bound(first);
      ASSERT_EQ(days.at_or_after(first),
                next == expected.end() ? std::nullopt : std::optional(*next));
      ASSERT_EQ(days.at_or_before(first - 1),
                next == expected.begin() ? std::nullopt : std::optional(*std::prev(next)));
    }
  }
}

}  // namespace
}  // namespace pwc::time
