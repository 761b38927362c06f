#include <algorithm>
#include <memory>

#include <gtest/gtest.h>

#include "runtime/scheduler/pool_use.h"
#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {
namespace {

using std::chrono::seconds;

// The world's clock is at 1 June, so these are today's runs and a backfill.
const std::string today = "2027-05-31";
const std::string january = "2027-01-01,2027-01-31";

Project& add_jobs_named(Project& project, const Ids& names) {
  for (const std::string& name : names) {
    project.add(BatchSpec{.name = name});
  }
  return project;
}

Ids ids_running(const World& world) {
  Ids ids;
  for (const Record& record : world.open_store()->running()) {
    ids.push_back(record.id);
  }
  std::ranges::sort(ids);
  return ids;
}

std::vector<PoolUse> uses_in(const World& world) {
  const auto store = world.open_store();
  const store::Transaction reading(*store, store::Store::Access::Read);
  PlanCatalog catalog(*store);
  return pool_uses(catalog, *store, world.time);
}

TEST(Pool, HoldsBackOnlyItsOwnRuns) {
  Project project(plan::Plan{.pools = {{"db", 2, {"load*"}}}});
  add_jobs_named(project, {"load1", "load2", "load3", "load4"})
      .add(BatchSpec{.name = "other", .priority = 9});
  World world;

  Runtime runtime(world, project);
  runtime.begin_run(today, {.slots = 3});
  runtime.step();
  EXPECT_EQ(runtime.started, (Ids{"load1_2027-05-31", "load2_2027-05-31", "other_2027-05-31"}));

  world.on_start = [&](const Attempt&) { EXPECT_LE(ids_running(world).size(), 2U); };
  runtime.proceed();
  EXPECT_EQ(runtime.scheduler().tally()[State::Succeeded], 5);
}

TEST(Pool, OfSeveralMustEachHaveRoom) {
  Project project(
      plan::Plan{.pools = {{"x", 1, {"x*", "both*"}}, {"y", 1, {"y*", "b*", "both*"}}}});
  add_jobs_named(project, {"x", "both", "y"});
  World world;

  Runtime runtime(world, project);
  runtime.begin_run(today, {.slots = 3});
  runtime.step();
  EXPECT_EQ(ids_running(world), (Ids{"x_2027-05-31", "y_2027-05-31"}));

  runtime.proceed(seconds(1));
  EXPECT_EQ(ids_running(world), Ids{"both_2027-05-31"});
}

TEST(Pool, HoldsActionsOfSeveralCoordinators) {
  Project project(plan::Plan{.pools = {{"db", 2, {"c@*", "d@*"}}}});
  project.add(CoordinatorSpec{.name = "c", .controls = {.concurrency = -1}})
      .add(CoordinatorSpec{.name = "d"});
  World world;

  Runtime runtime(world, project);
  runtime.begin_run("2027-01-01", {.slots = 8});
  runtime.proceed();
  EXPECT_EQ(runtime.most_at_once, 2U);
  EXPECT_EQ(runtime.started.size(), 6U);
}

TEST(Pool, IsNotSharedWithAnotherProject) {
  Project one(plan::Plan{.project = "one", .pools = {{"db", 1, {"*"}}}});
  Project other(plan::Plan{.project = "other", .pools = {{"db", 1, {"*"}}}});
  World world;
  world.enter(add_jobs_named(one, {"a", "b"}), today);
  world.enter(add_jobs_named(other, {"c", "d"}), today);

  Runtime worker(world, one);
  worker.begin_work(4);
  worker.step();
  EXPECT_EQ(ids_running(world), (Ids{"a_2027-05-31", "c_2027-05-31"}));

  const std::vector<PoolUse> uses = uses_in(world);
  ASSERT_EQ(uses.size(), 2U);
  EXPECT_EQ(uses[0].holders, Ids{"c_2027-05-31"});
  EXPECT_EQ(uses[0].queue.size(), 1U);
  EXPECT_NE(uses[0].project, uses[1].project);
}

TEST(Pool, QueuesOnlyTheRunsThatLackNothingButAPlace) {
  Project project(plan::Plan{.pools = {{"db", 1, {"*"}}}});
  project.add(BatchSpec{.name = "load", .priority = 0})
      .add(BatchSpec{.name = "ready"})
      .add(BatchSpec{.name = "sum", .needs = {{"load"}}})
      .add(BatchSpec{.name = "later", .start_after = 9 * time::seconds_per_day});
  World world;
  world.enter(project, today);
  EXPECT_EQ(uses_in(world).at(0).queue, Ids{}) << "the pool has room";

  Runtime worker(world, project);
  worker.begin_work(4);
  worker.step();
  EXPECT_EQ(ids_running(world), Ids{"load_2027-05-31"});
  EXPECT_EQ(uses_in(world).at(0).queue, Ids{"ready_2027-05-31"});
}

TEST(Pool, ThatADeployAddsCountsTheRunsUnderWay) {
  Project before;
  Project after(plan::Plan{.pools = {{"db", 1, {"*"}}}});
  World world;
  world.enter(add_jobs_named(before, {"a"}), today);

  Runtime worker(world, before);
  worker.begin_work(4);
  worker.step();
  world.enter(add_jobs_named(after, {"a", "b"}), today);

  world.play({&worker}, Duration(500));
  EXPECT_EQ(ids_running(world), Ids{"a_2027-05-31"});
  world.play({&worker}, seconds(1));
  EXPECT_EQ(ids_running(world), Ids{"b_2027-05-31"});
}

TEST(Pool, ThatIsFullEndsARunThatDoesNotWaitAndIsNamedByOneThatDoes) {
  Project project(plan::Plan{.pools = {{"db", 1, {"*"}}}});
  add_jobs_named(project, {"load"});
  World world;

  Runtime holder(world, project);
  holder.begin_run(today, {});
  holder.step();
  EXPECT_EQ(world.run(project, "2027-05-30"), Ids{});
  EXPECT_EQ(world.notes, Ids{});

  Runtime waiter(world, project);
  waiter.begin_run("2027-05-30", {});
  world.play({&holder, &waiter}, seconds(3));
  EXPECT_EQ(waiter.started, Ids{"load_2027-05-30"});
  EXPECT_EQ(world.warnings, Ids{});
  EXPECT_EQ(world.notes, Ids{"load_2027-05-30 waits for a place in the pool `db` of 1, held by "
                             "load_2027-05-31"});
}

// A `run` of January has the pool's one place, and always a run that is ready for it.
class PoolUnderBackfill : public ::testing::Test {
 protected:
  void SetUp() override {
    backfill_.begin_run(january, {.slots = 2});
    backfill_.step();
  }

  store::Owner reserver() const { return world_.record("load_" + today).progress.owner; }

  Project project_{plan::Plan{.pools = {{"db", 1, {"load*"}}}}};
  World world_;
  Runtime backfill_{world_, add_jobs_named(project_, {"load"})};
};

TEST_F(PoolUnderBackfill, GivesTheNextPlaceToTodaysRunOfAnotherProcess) {
  Runtime other(world_, project_);
  other.begin_run(today, {});

  world_.play({&backfill_, &other}, Duration(500));
  EXPECT_EQ(uses_in(world_).front().reserved_for, Ids{"load_2027-05-31"});

  world_.play({&backfill_, &other}, seconds(1));
  EXPECT_EQ(ids_running(world_), Ids{"load_2027-05-31"});
  EXPECT_FALSE(backfill_.scheduler().is_done());

  world_.play({&backfill_, &other}, seconds(1));
  EXPECT_EQ(ids_running(world_), Ids{"load_2027-01-02"});
}

TEST_F(PoolUnderBackfill, KeepsOneTickWaitingAndNoMore) {
  Runtime first(world_, project_);
  first.begin_tick("", 2);
  first.step();
  EXPECT_FALSE(first.scheduler().is_done());

  Runtime second(world_, project_);
  second.begin_tick("", 2);
  second.step();
  EXPECT_TRUE(second.scheduler().is_done());

  world_.play({&backfill_, &first}, Duration(1500));
  EXPECT_EQ(first.started, Ids{"load_2027-05-31"});
}

TEST_F(PoolUnderBackfill, IsNotBlockedByTheReservationOfADeadRuntime) {
  auto tick = std::make_unique<Runtime>(world_, project_);
  tick->begin_tick("", 2);
  tick->step();

  world_.play({&backfill_}, seconds(3));
  EXPECT_EQ(ids_running(world_), Ids{});
  EXPECT_FALSE(backfill_.scheduler().is_done());

  tick.reset();
  world_.play({&backfill_}, Duration(100));
  EXPECT_EQ(ids_running(world_), Ids{"load_2027-01-02"});
}

TEST_F(PoolUnderBackfill, LosesTheReservationOfAWorkerThatLeavesOrOfAPausedJob) {
  world_.enter(project_, today);
  Runtime worker(world_, project_);
  worker.begin_work(1);
  worker.step();
  EXPECT_NE(reserver(), store::Owner::Nobody);

  world_.set_paused("load", true);
  world_.play({&worker}, Duration(100));
  EXPECT_EQ(reserver(), store::Owner::Nobody);

  world_.set_paused("load", false);
  world_.play({&worker}, Duration(100));
  EXPECT_NE(reserver(), store::Owner::Nobody);

  worker.scheduler().drain();
  worker.step();
  EXPECT_EQ(reserver(), store::Owner::Nobody);
}

TEST(Reservation, GathersThePlacesOfARunInTwoPools) {
  Project project(plan::Plan{.pools = {{"x", 1, {"x*", "both*"}}, {"y", 1, {"y*", "both*"}}}});
  project.add(BatchSpec{.name = "x"})
      .add(BatchSpec{.name = "y"})
      .add(BatchSpec{.name = "both", .needs = {{"s3://b/feed"}}, .priority = 0});
  World world;
  world.paths = {"s3://b/feed_2027-05-31"};

  // The backfill's runs in the two pools never end together.
  world.on_start = [&](const Attempt& attempt) {
    world.job_duration = attempt.record.id == "y_2027-01-01" ? Duration(1500) : seconds(1);
  };

  world.enter(project, january);
  Runtime worker(world, project);
  worker.begin_work(4);
  worker.step();

  world.enter(project, today);
  world.play({&worker}, seconds(6));
  EXPECT_EQ(world.state("both_2027-05-31"), State::Succeeded);
  EXPECT_EQ(world.state("x_2027-01-10"), State::Waiting);
}

TEST(Reservation, HoldsForACoordinatorsConcurrencyToo) {
  Project project;
  project.add(
      CoordinatorSpec{.name = "c", .start = "2027-05-01T00:00Z", .count = 1440, .actions = 32});
  World world;

  Runtime backfill(world, project);
  backfill.begin_run("2027-05-01,2027-05-20", {.slots = 2});
  backfill.step();

  Runtime other(world, project);
  other.begin_run("2027-06-01", {});
  world.play({&backfill, &other}, Duration(1500));
  EXPECT_EQ(ids_running(world), Ids{"c@32"});

  world.play({&backfill, &other}, seconds(1));
  EXPECT_EQ(ids_running(world), Ids{"c@2"});
}

TEST(Reservation, LeavesABackfillTheRoomThatTodaysRunsCannotUse) {
  Project project(plan::Plan{.pools = {{"db", 3, {"*"}}}});
  add_jobs_named(project, {"a", "b", "c", "d", "e", "f"});
  World world;

  Runtime backfill(world, project);
  backfill.begin_run(january, {.slots = 3});
  backfill.step();

  Runtime other(world, project);
  other.begin_run(today, {.slots = 1});
  world.play({&backfill, &other}, Duration(4500));
  EXPECT_EQ(other.started.size(), 4U);
  EXPECT_EQ(ids_running(world).size(), 3U);
}

}  // namespace
}  // namespace pwc::scheduler::testing
