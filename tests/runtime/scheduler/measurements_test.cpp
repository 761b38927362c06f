#include <memory>

#include <gtest/gtest.h>

#include "runtime/store/timings.h"
#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {
namespace {

using Durations = std::vector<Duration>;

store::JobTimings timings_of(const World& world, const std::string& job) {
  for (store::JobTimings& timings : world.open_store()->timings().all()) {
    if (timings.job == job) {
      return std::move(timings);
    }
  }
  return {};
}

std::vector<State> attempts_of(const World& world, const std::string& id) {
  std::vector<State> states;
  for (const store::AttemptRecord& attempt :
       world.open_store()->attempt_log().of(world.record(id).row)) {
    states.push_back(attempt.state);
  }
  return states;
}

TEST(AttemptLog, HasEachAttemptAndTheTimingsOnlyRealSuccesses) {
  Project project;
  project
      .add(BatchSpec{.name = "retried",
                     .hooks = {{plan::Hook::Kind::Retrial, {{"count", "2"}, {"interval", "0"}}}}})
      .add(BatchSpec{.name = "skipped", .hooks = {{plan::Hook::Kind::SkipOnFail}}});
  World world;
  world.job_duration = std::chrono::seconds(7);

  auto killed = std::make_unique<Runtime>(world, project);
  killed->begin_run("2027-01-05", {});
  killed->step();
  killed.reset();

  world.failures = {{"retried_2027-01-05", 1}, {"skipped_2027-01-05", 1}};
  world.run(project, "2027-01-05", {});

  EXPECT_EQ(attempts_of(world, "retried_2027-01-05"),
            (std::vector{State::Waiting, State::Failed, State::Succeeded}));
  EXPECT_EQ(timings_of(world, "retried").durations, Durations{world.job_duration});
  EXPECT_EQ(attempts_of(world, "skipped_2027-01-05"), std::vector{State::Failed});
  EXPECT_EQ(timings_of(world, "skipped").durations, Durations{});
}

TEST(AttemptLog, IsNotKeptByASimulation) {
  Project project;
  project.add(BatchSpec{.name = "a"});
  World world;
  world.run(project, "2027-01-05", {.is_simulated = true});

  EXPECT_EQ(world.state("a_2027-01-05"), State::Succeeded);
  EXPECT_TRUE(attempts_of(world, "a_2027-01-05").empty());
  EXPECT_TRUE(world.open_store()->timings().all().empty());
}

TEST(Arrival, IsWhenMissingDataWasFoundOrElseTheDueTime) {
  Project project(plan::Plan{.awaited_products = {"bill_*"}});
  project.add(BatchSpec{.name = "late", .needs = {{"s3://b/late"}, {"bill"}}})
      .add(BatchSpec{.name = "early", .needs = {{"s3://b/early"}, {"late"}}})
      .add(BatchSpec{.name = "inner", .needs = {{"late"}}});
  World world;
  world.paths = {"s3://b/early_2027-01-05"};
  world.tick(project, "2027-01-06T01:00Z");

  world.paths.insert("s3://b/late_2027-01-05");
  world.tick(project, "2027-01-06T02:00Z");
  world.provide("late", "bill_2027-01-05");
  EXPECT_EQ(world.tick(project, "2027-01-06T03:00Z").size(), 3U);

  EXPECT_EQ(timings_of(world, "late").arrivals, Durations{std::chrono::hours(3)});
  EXPECT_EQ(timings_of(world, "early").arrivals, Durations{Duration()});
  EXPECT_EQ(timings_of(world, "inner").arrivals, Durations{});
}

TEST(Arrival, OfAFlagCountsOnceAndOnlyIfNoRunMadeIt) {
  Project project;
  project
      .add(CoordinatorSpec{
          .name = "held", .actions = 1, .controls = {.concurrency = 0}, .inputs = {"in"}})
      .add(CoordinatorSpec{.name = "writer", .actions = 1, .output = "mid"})
      .add(CoordinatorSpec{.name = "reader", .actions = 1, .inputs = {"mid"}});
  World world;
  world.paths = {"/mid/0/_SUCCESS"};
  world.tick(project, "2027-01-01T00:00Z");

  world.paths.insert("/in/0/_SUCCESS");
  world.tick(project, "2027-01-01T00:20Z");
  world.tick(project, "2027-01-01T00:30Z");

  EXPECT_EQ(timings_of(world, "held").arrivals, Durations{std::chrono::minutes(20)});
  EXPECT_EQ(world.state("reader@1"), State::Succeeded);
  EXPECT_EQ(timings_of(world, "reader").arrivals, Durations{});
}

TEST(Arrival, IsNotRecordedForOldDatesOrReruns) {
  Project project;
  project.add(BatchSpec{.name = "a", .needs = {{"s3://b/feed"}}});
  World world;
  world.paths = {"s3://b/feed_2027-01-01", "s3://b/feed_2027-01-05", "s3://b/feed_2027-01-06",
                 "s3://b/feed_2027-01-07"};

  world.run(project, "2027-01-01");
  world.tick(project, "2027-01-08T09:00Z", "2027-01-05");
  world.rerun("a_2027-01-07");
  world.tick(project, "2027-01-08T10:00Z");

  EXPECT_EQ(timings_of(world, "a").durations.size(), 5U);
  EXPECT_EQ(timings_of(world, "a").arrivals.size(), 1U);
}

}  // namespace
}  // namespace pwc::scheduler::testing
