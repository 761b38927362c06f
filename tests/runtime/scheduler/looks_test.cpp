// How often the scheduler looks for data that stays missing.

#include <algorithm>
#include <chrono>
#include <memory>
#include <string>

#include <gtest/gtest.h>

#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;

constexpr const char* far_flag = "/far/0/_SUCCESS";
constexpr const char* other_far_flag = "/far_too/0/_SUCCESS";
constexpr const char* near_flag = "/near/0/_SUCCESS";

// The datasets whose names start with `far` take a client to look for.
class Looks : public ::testing::Test {
 protected:
  Looks() {
    world.is_remote = [](const std::string& path) { return path.starts_with("/far"); };
  }

  Runtime& begin(const CoordinatorSpec& spec, const Policy& policy = {.poll = seconds(1)}) {
    project.add(spec);
    runtime = std::make_unique<Runtime>(world, project);
    runtime->begin_run("2027-01-01", policy);
    return *runtime;
  }

  // Lets the time pass, and counts the looks at a path within it.
  std::ptrdiff_t count_looks(const std::string& path, Duration time) {
    world.looks.clear();
    runtime->proceed(time);
    return std::ranges::count_if(world.looks,
                                 [&](const Ids& look) { return std::ranges::count(look, path); });
  }

  Project project;
  World world;
  std::unique_ptr<Runtime> runtime;
};

TEST_F(Looks, AreFewInTheFirstTenSecondsWheneverTheWaitBegins) {
  project.add(CoordinatorSpec{.name = "c", .actions = 1, .inputs = {"far"}});

  for (int start = 0; start < 32; ++start) {
    world.set_time("2027-06-01T00:00Z");
    world.time += std::chrono::milliseconds(499 * start);
    runtime = std::make_unique<Runtime>(world, project);
    runtime->begin_run("2027-01-01", {.poll = seconds(1)});

    const std::ptrdiff_t looks = count_looks(far_flag, seconds(10));
    EXPECT_GE(looks, 3) << start;
    EXPECT_LE(looks, 5) << start;
  }
}

TEST_F(Looks, SettleAtAboutAMinuteAndStillFindTheData) {
  begin({.name = "c", .actions = 1, .inputs = {"far"}}).proceed(minutes(3));
  EXPECT_EQ(count_looks(far_flag, seconds(640)), 10);

  world.paths.insert(far_flag);
  runtime->proceed(seconds(65));
  EXPECT_EQ(runtime->started, Ids{"c@1"});
}

TEST_F(Looks, ThatFailBackOffToo) {
  world.is_probe_broken = true;
  begin({.name = "c", .actions = 1, .inputs = {"far"}}).proceed(minutes(3));

  EXPECT_EQ(count_looks(far_flag, seconds(128)), 2);
}

TEST_F(Looks, KeepTheirPaceWhenAskedTo) {
  begin({.name = "c", .actions = 1, .inputs = {"far"}}, {.poll = seconds(2), .backs_off = false})
      .proceed(minutes(3));

  EXPECT_EQ(count_looks(far_flag, seconds(20)), 10);
}

TEST_F(Looks, StayQuickOnThisHostAndSpareWhatWasFoundElsewhere) {
  world.paths = {far_flag};
  begin({.name = "c", .actions = 1, .inputs = {"far", "near"}}).proceed(minutes(3));

  EXPECT_EQ(count_looks(near_flag, seconds(20)), 20);
  EXPECT_EQ(count_looks(far_flag, minutes(3)), 0);

  world.paths.insert(near_flag);
  runtime->proceed(seconds(2));
  EXPECT_EQ(runtime->started, Ids{"c@1"});
}

TEST_F(Looks, FallDueTogetherThoughTheirWaitsBeganApart) {
  project.add(CoordinatorSpec{.name = "writer", .actions = 1, .output = "far_too"})
      .add(CoordinatorSpec{.name = "late", .actions = 1, .inputs = {"far_too"}});
  world.job_duration = seconds(37);
  begin({.name = "c", .actions = 1, .inputs = {"far"}}).proceed(minutes(4));

  world.looks.clear();
  runtime->proceed(seconds(128));
  ASSERT_EQ(world.looks.size(), 2);
  EXPECT_EQ(world.looks.front().size(), 2);
}

TEST_F(Looks, RepeatALongSearchInOneBatch) {
  begin({.name = "c", .actions = 1, .inputs = {"far"}, .reads_latest = true}, {.poll = minutes(2)})
      .proceed(minutes(1));
  EXPECT_GT(world.looks.size(), 5);

  world.looks.clear();
  runtime->proceed(minutes(2));
  EXPECT_EQ(world.looks.size(), 1);
}

TEST_F(Looks, StartNoRunOnAFlagThatHasGoneSince) {
  world.paths = {far_flag};
  begin({.name = "c", .actions = 1, .inputs = {"far", "far_too"}}).proceed(minutes(3));

  world.paths = {other_far_flag};
  runtime->proceed(minutes(3));

  EXPECT_EQ(runtime->started, Ids{});
  EXPECT_EQ(world.record("c@1").progress.note, "waits for /far/0/_SUCCESS, which is missing");
}

TEST_F(Looks, ChooseAmongInputsOnFreshAnswers) {
  Ids found;
  world.on_start = [&](const Attempt& attempt) { found = attempt.facts.found_uris.at("far"); };
  begin({.name = "c", .actions = 1, .inputs = {"far", "near"}, .takes_any = true})
      .proceed(minutes(3));

  world.paths = {far_flag, near_flag};
  runtime->proceed(seconds(2));

  EXPECT_EQ(found, Ids{"/far/0"});
}

TEST_F(Looks, DecideATimeoutAfresh) {
  begin({.name = "c", .actions = 1, .controls = {.timeout = 4}, .inputs = {"far"}})
      .proceed(minutes(5) - seconds(1));

  world.paths.insert(far_flag);
  runtime->proceed(seconds(2));

  EXPECT_EQ(runtime->started, Ids{"c@1"});
}

TEST_F(Looks, ThatWereSlowDecideNoTimeout) {
  world.unanswered = {far_flag};
  begin({.name = "c", .actions = 1, .controls = {.timeout = 1}, .inputs = {"far", "near"}})
      .proceed(minutes(3));

  world.paths = {far_flag, near_flag};
  world.unanswered = {};
  runtime->proceed(seconds(2));

  EXPECT_EQ(runtime->started, Ids{"c@1"});
}

TEST_F(Looks, AreFreshBeforeARuntimeThatDoesNotWaitLeaves) {
  project.add(BatchSpec{.name = "unnamed_writer"});
  world.job_duration = minutes(3);
  begin({.name = "c", .actions = 1, .inputs = {"far"}}, {.waits = false, .poll = seconds(1)})
      .proceed(minutes(3) - seconds(1));

  world.paths.insert(far_flag);
  runtime->proceed(seconds(2));

  EXPECT_EQ(runtime->started.back(), "c@1");
}

TEST_F(Looks, ThatOverlapDoNotKeepARuntimeThatDoesNotWait) {
  project.add(BatchSpec{.name = "job"})
      .add(CoordinatorSpec{.name = "other", .actions = 1, .inputs = {"far_too"}});
  world.unanswered = {far_flag};
  begin({.name = "c", .actions = 1, .inputs = {"far"}},
        {.waits = false, .poll = seconds(1), .backs_off = false});

  // At any time, one of the two servers is slow to answer.
  for (int turn = 0; turn < 10 && !runtime->scheduler().is_done(); ++turn) {
    runtime->proceed(seconds(5));
    world.unanswered = {turn % 2 == 0 ? other_far_flag : far_flag};
  }
  EXPECT_TRUE(runtime->scheduler().is_done());
}

TEST_F(Looks, ThatHangHoldBackNoEarlierActionThatIsReady) {
  world.paths = {far_flag};
  world.unanswered = {"/far/1/_SUCCESS"};
  begin({.name = "c", .actions = 2, .inputs = {"far"}}).proceed(seconds(5));

  EXPECT_EQ(runtime->started, Ids{"c@1"});
}

}  // namespace
}  // namespace pwc::scheduler::testing
