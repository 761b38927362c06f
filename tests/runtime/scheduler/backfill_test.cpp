#include "runtime/scheduler/backfill.h"

#include <gtest/gtest.h>

#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {
namespace {

Ids work_off(World& world, const Project& project) {
  Runtime worker(world, project);
  worker.begin_work(1);
  worker.proceed();
  return worker.started;
}

bool counts_as_backfill(const World& world, const Project& project, const std::string& id) {
  const Record record = world.record(id);
  const plan::Run run = PlanCatalog(project.plan()).run_of(record).value_or(plan::Run());
  return is_backfill(project.plan(), run, record.progress);
}

TEST(Backfill, GoesAfterTodaysRunsWhateverItsPriority) {
  Project project;
  project.add(BatchSpec{.name = "low", .priority = 9}).add(BatchSpec{.name = "high"});
  World world;
  world.enter(project, "2027-01-01,2027-01-02");
  world.enter(project, "2027-05-31");

  EXPECT_EQ(work_off(world, project), (Ids{"high_2027-05-31", "low_2027-05-31", "high_2027-01-01",
                                           "high_2027-01-02", "low_2027-01-01", "low_2027-01-02"}));
}

TEST(Backfill, KeepsItsOrderUpToToday) {
  Project project;
  project.add(BatchSpec{.name = "a"});
  World world;
  world.enter(project, "2027-05-29,2027-05-31");

  EXPECT_EQ(work_off(world, project), (Ids{"a_2027-05-29", "a_2027-05-30", "a_2027-05-31"}));
}

TEST(Backfill, LosesToATickTheRunThatFallsDue) {
  Project project;
  project.add(BatchSpec{.name = "a"});
  World world;
  world.enter(project, "2027-05-29,2027-05-31");

  EXPECT_EQ(world.tick(project, "2027-06-01T00:01Z"),
            (Ids{"a_2027-05-31", "a_2027-05-29", "a_2027-05-30"}));
}

TEST(Backfill, IsNotWhatWasRegisteredAheadOnceItsDayHasCome) {
  Project project;
  project.add(BatchSpec{.name = "a", .start_after = 3600});
  World world;
  world.enter(project, "2027-06-02,2027-06-30");
  world.enter(project, "2027-01-01");

  world.set_time("2027-06-02T01:00Z");
  EXPECT_EQ(work_off(world, project), (Ids{"a_2027-06-02", "a_2027-01-01"}));
}

TEST(Backfill, OfACoordinatorNeitherHoldsNorThrottlesTodaysAction) {
  Project project;
  project.add(CoordinatorSpec{.name = "c",
                              .start = "2027-05-28T00:00Z",
                              .count = 24 * 60,
                              .actions = 5,
                              .controls = {.throttle = 1},
                              .inputs = {"in"}});
  World world;
  world.paths = {"/in/0/_SUCCESS", "/in/96/_SUCCESS"};
  world.enter(project, "2027-05-28,2027-05-30");
  world.enter(project, "2027-06-01");

  EXPECT_EQ(work_off(world, project), (Ids{"c@5", "c@1"}));
}

TEST(CatchUp, OfMonthsKeepsItsOrderAndGivesWayToLaterTicks) {
  Project project;
  project.add(BatchSpec{.name = "a"});
  World world;

  Runtime first(world, project);
  first.begin_tick("2027-04-01", 1);
  first.step();

  world.set_time("2027-06-02T00:00Z");
  Runtime(world, project).begin_tick("", 1);
  first.proceed(std::chrono::seconds(1));
  EXPECT_EQ(first.started, (Ids{"a_2027-04-01", "a_2027-06-01", "a_2027-04-02"}));
}

TEST(CatchUp, KeepsItsOrderAndYetCountsAsOld) {
  Project project;
  project.add(BatchSpec{.name = "a"});
  World world;

  EXPECT_EQ(world.tick(project, "2027-01-08T09:00Z", "2027-01-05"),
            (Ids{"a_2027-01-05", "a_2027-01-06", "a_2027-01-07"}));
  EXPECT_EQ(world.record("a_2027-01-07").progress.entered,
            store::to_time(instant_of("2027-01-08T09:00Z")));
  EXPECT_TRUE(counts_as_backfill(world, project, "a_2027-01-06"));
  EXPECT_FALSE(counts_as_backfill(world, project, "a_2027-01-07"));

  world.set_time("2027-02-01T00:00Z");
  world.rerun("a_2027-01-07");
  EXPECT_TRUE(counts_as_backfill(world, project, "a_2027-01-07"));
}

}  // namespace
}  // namespace pwc::scheduler::testing
