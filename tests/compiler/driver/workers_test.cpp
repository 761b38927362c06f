#include "compiler/frontend/workers.h"

#include <atomic>
#include <latch>
#include <numeric>
#include <stdexcept>
#include <thread>

#include <gmock/gmock.h>
#include <sched.h>

#include "compiler/frontend/cancellation.h"

namespace pwc::frontend {
namespace {

void wait_for_stop(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::this_thread::yield();
  }
}

TEST(Workers, HandResultsOverInOrderThoughTheFirstEndsLast) {
  constexpr std::size_t count = 200;
  std::latch others(count - 1);
  std::vector<std::size_t> taken;

  Workers(4).run(
      count,
      [&](std::size_t index, const std::stop_token& /*stop*/) {
        index == 0 ? others.wait() : others.count_down();
        return index;
      },
      [&](std::size_t /*index*/, std::size_t result) {
        taken.push_back(result);
        return true;
      });

  std::vector<std::size_t> expected(count);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(taken, expected);
}

TEST(Workers, GetOnlySoFarAheadOfASlowTask) {
  constexpr std::size_t window = 128;
  std::latch others(window - 1);
  std::atomic<std::size_t> taken = 0;

  Workers(2).run(
      10 * window,
      [&](std::size_t index, const std::stop_token& /*stop*/) {
        EXPECT_LT(index, taken + window);
        if (index < window) {
          index == 0 ? others.wait() : others.count_down();
        }
        return 0;
      },
      [&](std::size_t /*index*/, int /*result*/) { return ++taken < 5 * window; });

  EXPECT_EQ(taken, 5 * window);
}

TEST(Workers, ThrowWhatTheFirstTaskInOrderThrew) {
  std::latch later_has_failed(1);

  const auto make = [&](std::size_t index, const std::stop_token& /*stop*/) -> int {
    index == 0 ? later_has_failed.wait() : later_has_failed.count_down();
    throw std::runtime_error(std::to_string(index));
  };
  EXPECT_THAT([&] { Workers(2).run(2, make, [](std::size_t, int) { return true; }); },
              testing::ThrowsMessage<std::runtime_error>(testing::StrEq("0")));
}

TEST(Workers, StopTheOtherTasksOnceNoMoreIsWanted) {
  std::atomic<int> started = 0;
  int taken = 0;

  Workers(3).run(
      1000,
      [&](std::size_t index, const std::stop_token& stop) {
        ++started;
        if (index > 0) {
          wait_for_stop(stop);
          throw Cancelled();
        }
        return 0;
      },
      [&](std::size_t /*index*/, int /*result*/) {
        ++taken;
        return false;
      });

  EXPECT_EQ(taken, 1);
  EXPECT_LE(started, 3);
}

TEST(Workers, CountOnlyTheCoresThatMayBeUsed) {
  std::thread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(::sched_getcpu(), &one);

    ASSERT_EQ(::sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(usable_cores(), 1);
  }).join();
}

}  // namespace
}  // namespace pwc::frontend
