#include "runtime/forecast/estimates.h"

#include <gtest/gtest.h>

#include "runtime/forecast/warning.h"

namespace pwc::forecast {
namespace {

using namespace std::chrono_literals;

TEST(Estimates, OneOddDayDoesNotMoveWhatIsUsual) {
  EXPECT_EQ(usual(std::vector<Duration>{10min, 600min, 12min}), 12min);
  EXPECT_EQ(usual(std::vector<Duration>{10min}), 10min);
}

TEST(Estimates, WhatIsLeftGoesByTheSamplesThatCanStillComeTrue) {
  const std::vector<Duration> samples{10min, 10min, 10min, 30min, 50min};

  EXPECT_EQ(remainder_after(4min, samples).time_left, 6min);
  EXPECT_EQ(remainder_after(12min, samples).time_left, 28min);
  EXPECT_FALSE(remainder_after(12min, samples).is_overdue);
}

TEST(Estimates, TheLongerSomethingIsOverdueTheLongerItIsExpectedToGoOn) {
  const std::vector<Duration> samples{10min, 11min, 12min};

  EXPECT_TRUE(remainder_after(20min, samples).is_overdue);
  EXPECT_GT(remainder_after(20min, samples).time_left, 0min);
  EXPECT_GT(remainder_after(60min, samples).time_left, remainder_after(20min, samples).time_left);
}

TEST(Estimates, ThePaceTakesManyRunsThatAgree) {
  EXPECT_EQ(pace_of({2, 2, 2}), 1);
  EXPECT_EQ(pace_of({1, 1, 1, 1, 1, 1, 1, 9, 9, 9}), 1);
  EXPECT_EQ(pace_of(std::vector<double>(10, 2)), 2);
}

TEST(Estimates, TimingsThatNoRunCanHaveHadAreDropped) {
  const TimingTable table({{"job", {-1s, Duration::max()}, {Duration::min(), -5min}}});

  EXPECT_FALSE(table.has_durations());
  EXPECT_EQ(table.of("job").arrivals, std::vector<Duration>{-5min});
}

TEST(Warnings, TakeAMarginThatShrinksAsTheDeadlineNears) {
  const Time deadline = Time() + 24h;
  const ExpectedRun run{.earliest_finish = deadline + 20min, .deadline = deadline, .is_late = true};

  EXPECT_FALSE(deserves_warning(run, deadline - 12h));
  EXPECT_TRUE(deserves_warning(run, deadline - 30min));
  EXPECT_FALSE(deserves_warning(run, deadline));
}

TEST(Warnings, AreForStuckRunsThatAreSoonDueAndNeverForAGuess) {
  const Time deadline = Time() + 24h;

  EXPECT_TRUE(deserves_warning({.deadline = deadline, .is_late = true}, Time()));
  EXPECT_FALSE(deserves_warning({.deadline = deadline}, Time()));
  EXPECT_FALSE(
      deserves_warning({.due = deadline - 1h, .deadline = deadline, .is_late = true}, Time()));
}

}  // namespace
}  // namespace pwc::forecast
