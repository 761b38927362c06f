#include "runtime/alerts/lateness.h"

#include <gmock/gmock.h>

namespace pwc::alerts {
namespace {

using store::State;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr time::Instant six = 1'800'000'000;

Time six_plus(std::int64_t seconds) {
  return store::to_time(six + seconds);
}

const plan::Deadline start_by_six{plan::Deadline::Kind::Start, six};
const plan::Deadline end_by_six{plan::Deadline::Kind::End, six};
const plan::Deadline one_minute{plan::Deadline::Kind::Duration, 60};

// The result has the times of the misses, in seconds after six.
std::vector<std::int64_t> misses(const plan::Deadline& deadline, const store::Progress& progress,
                                 std::int64_t now,
                                 const std::vector<store::StepRecord>& steps = {}) {
  std::vector<std::int64_t> times;
  for (const Miss& miss : lateness_of({&deadline, 1}, progress, steps, six_plus(now)).misses) {
    times.push_back(store::to_instant(miss.time) - six);
  }
  return times;
}

store::Progress attempt(State state, std::int64_t started, std::optional<std::int64_t> finished) {
  return {.state = state,
          .attempt = 1,
          .started = six_plus(started),
          .finished = finished ? std::optional(six_plus(*finished)) : std::nullopt};
}

TEST(Lateness, IsOfEveryRunThatHasNotSucceededUnlessItWasSetAside) {
  using enum State;

  for (const State state : {Waiting, Running, Failed, Suspended, TimedOut}) {
    EXPECT_THAT(misses(end_by_six, {.state = state}, 0), IsEmpty());
    EXPECT_THAT(misses(end_by_six, {.state = state}, 1), ElementsAre(0));
  }
  EXPECT_THAT(misses(end_by_six, attempt(Failed, -9, -5), 1), ElementsAre(0));

  // A source's `skip` gives a success with no time.
  for (const State state : {Skipped, Discarded, Succeeded}) {
    EXPECT_THAT(misses(end_by_six, {.state = state}, 1), IsEmpty());
    EXPECT_THAT(misses(start_by_six, {.state = state}, 1), IsEmpty());
  }
}

TEST(Lateness, OfASuccessGoesByItsEnd) {
  EXPECT_THAT(misses(end_by_six, attempt(State::Succeeded, -9, 0), 99), IsEmpty());
  EXPECT_THAT(misses(end_by_six, attempt(State::Succeeded, -9, 1), 99), ElementsAre(0));
}

TEST(Lateness, OfAStartGoesByTheFirstAttempt) {
  EXPECT_THAT(misses(start_by_six, {}, 1), ElementsAre(0));
  EXPECT_THAT(misses(start_by_six, attempt(State::Running, -1, {}), 99), IsEmpty());
  EXPECT_THAT(misses(start_by_six, attempt(State::Running, 5, {}), 99), ElementsAre(0));

  store::Progress retry = attempt(State::Running, 5, {});
  retry.attempt = 2;
  EXPECT_THAT(misses(start_by_six, retry, 99), IsEmpty());
}

TEST(Lateness, OfADurationCountsFromTheStart) {
  EXPECT_THAT(misses(one_minute, {}, 999), IsEmpty());
  EXPECT_THAT(misses(one_minute, attempt(State::Running, 10, {}), 70), IsEmpty());
  EXPECT_THAT(misses(one_minute, attempt(State::Running, 10, {}), 71), ElementsAre(70));
  EXPECT_THAT(misses(one_minute, attempt(State::Failed, 10, 20), 999), IsEmpty());
  EXPECT_THAT(misses(one_minute, attempt(State::Succeeded, 10, 80), 999), ElementsAre(70));
}

TEST(Lateness, OfAStepGoesByThatStep) {
  const plan::Deadline deadline{plan::Deadline::Kind::End, six, "sub/load"};
  const store::Progress running = attempt(State::Running, -9, {});
  const auto step = [](const char* path, State state, std::int64_t finished) {
    return store::StepRecord{
        .path = path, .state = state, .started = six_plus(-9), .finished = six_plus(finished)};
  };

  EXPECT_THAT(misses(deadline, running, 1), ElementsAre(0));
  EXPECT_THAT(misses(deadline, running, 1, {step("sub/load", State::Succeeded, -1)}), IsEmpty());
  EXPECT_THAT(misses(deadline, running, 1, {step("load", State::Succeeded, -1)}), ElementsAre(0));
  EXPECT_THAT(
      misses(deadline, running, 1,
             {step("sub/load", State::Failed, -5), step("sub#2/load", State::Succeeded, -1)}),
      IsEmpty());

  // The workflow took another branch.
  EXPECT_THAT(misses(deadline, attempt(State::Succeeded, -9, 5), 9), IsEmpty());
}

TEST(Lateness, SaysWhenToLookAgain) {
  const auto next = [](const std::vector<plan::Deadline>& deadlines, const store::Progress& run) {
    return lateness_of(deadlines, run, {}, six_plus(-100)).next;
  };
  const store::Progress running = attempt(State::Running, -110, {});

  EXPECT_EQ(next({end_by_six, one_minute}, {}), six_plus(0) + Duration(1));
  EXPECT_EQ(next({end_by_six, one_minute}, running), six_plus(-50) + Duration(1));
  EXPECT_EQ(next({end_by_six}, attempt(State::Succeeded, -110, -105)), std::nullopt);

  // The step could start this very moment.
  EXPECT_EQ(next({{plan::Deadline::Kind::Duration, 60, "load"}}, running),
            six_plus(-40) + Duration(1));
}

TEST(Lateness, IsHistoryIfTheRunWasEnteredLongAfterOrAskedForAfter) {
  constexpr std::int64_t day = time::seconds_per_day;
  const auto is_history = [](std::int64_t entered, bool is_requested,
                             std::int64_t now = 9 * time::seconds_per_day) {
    const store::Progress progress{.is_requested = is_requested, .entered = six_plus(entered)};
    return lateness_of({&end_by_six, 1}, progress, {}, six_plus(now)).misses.at(0).is_history;
  };

  EXPECT_FALSE(is_history(day, false));
  EXPECT_TRUE(is_history(day + 1, false));
  EXPECT_FALSE(is_history(-1, true));
  EXPECT_TRUE(is_history(1, true));

  // A tick's `--now` may be before the time at which the run was registered by hand.
  EXPECT_FALSE(is_history(99 * day, true, 60));
}

}  // namespace
}  // namespace pwc::alerts
