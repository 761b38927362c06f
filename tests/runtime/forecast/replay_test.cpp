#include "tests/runtime/forecast/replay/replay.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace pwc::forecast::testing {
namespace {

using std::chrono::minutes;
using ::testing::IsEmpty;

ReplaySpec short_replay(EstateSpec estate) {
  return {estate, /*first_days=*/4, /*days=*/3, minutes(60)};
}

// What is left is that the worker looks for data only once a minute.
TEST(Replay, WithoutNoiseEveryForecastComesTrue) {
  const Score score = replay(short_replay({.services = 3, .has_noise = false}));

  EXPECT_EQ(score.deadlines, 18);
  for (const std::vector<store::Duration>& errors : score.errors) {
    EXPECT_LE(percentile(magnitudes(errors), 100), minutes(1));
  }
  EXPECT_THAT(score.false_warnings, IsEmpty());
  EXPECT_THAT(score.silent_misses, IsEmpty());
}

TEST(Replay, WithNoiseForecastsGetBetterAndMissesAreWarnedOf) {
  const Score score = replay(short_replay({.seed = 1, .services = 3}));

  EXPECT_LT(percentile(magnitudes(score.errors.front()), 50),
            percentile(magnitudes(score.errors.back()), 50));
  EXPECT_GT(score.lead_times.size(), score.silent_misses.size() + score.false_warnings.size());
}

}  // namespace
}  // namespace pwc::forecast::testing
