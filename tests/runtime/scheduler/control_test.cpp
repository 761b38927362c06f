// These are about what an operator does to runs and jobs: `stop`, `pause` and `provide`.

#include <memory>

#include <gtest/gtest.h>

#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {
namespace {

using HookKind = plan::Hook::Kind;

const std::string stopped_id = "a_2027-01-05";

class Stop : public ::testing::Test {
 protected:
  void SetUp() override {
    project_.add(BatchSpec{.name = "a",
                           .hooks = {{HookKind::Retrial, {{"count", "3"}, {"interval", "0"}}},
                                     {HookKind::SkipOnFail},
                                     {HookKind::MailNotification, {{"on", "failed"}}}}});
    runtime_ = std::make_unique<Runtime>(world_, project_);
    runtime_->begin_run("2027-01-05", {});
    runtime_->step();
  }

  void expect_stopped() const {
    const Progress progress = world_.record(stopped_id).progress;
    EXPECT_TRUE(progress.was_stopped());
    EXPECT_EQ(progress.note, "stopped by an operator");
    EXPECT_EQ(progress.attempt, 1);
  }

  Project project_;
  World world_;
  std::unique_ptr<Runtime> runtime_;
};

TEST_F(Stop, FailsTheRunWhateverItsHooksSay) {
  world_.stop(stopped_id);
  world_.play({runtime_.get()}, Duration(100));

  expect_stopped();
  EXPECT_TRUE(runtime_->scheduler().is_done());
  EXPECT_EQ(world_.notifications.size(), 1U);
}

TEST_F(Stop, LeavesASuccessThatCameFirst) {
  world_.time += world_.job_duration;
  world_.stop(stopped_id);
  runtime_->proceed();

  const Progress progress = world_.record(stopped_id).progress;
  EXPECT_EQ(progress.state, State::Succeeded);
  EXPECT_FALSE(progress.is_stopping);
  EXPECT_EQ(progress.note, "");
}

TEST_F(Stop, ReachesARuntimeThatIsLeaving) {
  runtime_->scheduler().drain();
  world_.stop(stopped_id);
  world_.play({runtime_.get()}, Duration(100));
  expect_stopped();
}

TEST_F(Stop, OutlastsAReload) {
  world_.set_paused("a", true);
  runtime_->scheduler().mark_stale();
  world_.stop(stopped_id);
  world_.play({runtime_.get()}, Duration(100));
  expect_stopped();
}

TEST_F(Stop, IsFinishedByWhoeverReclaimsTheRun) {
  world_.stop(stopped_id);
  runtime_.reset();

  EXPECT_EQ(world_.run(project_, "2027-01-05"), Ids{});
  expect_stopped();
}

TEST_F(Stop, IsOverWithTheNextRunOfItsDate) {
  world_.stop(stopped_id);
  runtime_->proceed();

  EXPECT_EQ(world_.run(project_, "2027-01-05"), Ids{stopped_id});
  EXPECT_FALSE(world_.record(stopped_id).progress.is_stopping);
}

TEST(Pause, LetsTheRunningRunEndAndStartsNoOther) {
  Project project;
  project.add(BatchSpec{.name = "a"}).add(BatchSpec{.name = "b"});
  World world;

  Runtime runtime(world, project);
  runtime.begin_run("2027-01-05,2027-01-06", {});
  runtime.step();
  world.set_paused("a", true);
  runtime.proceed();
  EXPECT_TRUE(runtime.scheduler().is_done());
  EXPECT_EQ(runtime.started, (Ids{"a_2027-01-05", "b_2027-01-05", "b_2027-01-06"}));
  EXPECT_EQ(world.state("a_2027-01-05"), State::Succeeded);

  EXPECT_EQ(world.tick(project, "2027-06-01T01:00Z"), Ids{"b_2027-05-31"});
  world.set_paused("a", false);
  EXPECT_EQ(world.tick(project, "2027-06-01T02:00Z"), (Ids{"a_2027-05-31", "a_2027-01-06"}));
}

TEST(Pause, FollowsARenameAndItsRollback) {
  Project before;
  before.add(BatchSpec{.name = "old", .products = {{"table"}}, .makes_its_id = false});
  Project after;
  after.add(BatchSpec{.name = "new", .products = {{"table"}}, .makes_its_id = false})
      .add(BatchSpec{.name = "added"});
  World world;

  world.tick(before, "2027-01-06T01:00Z");
  world.set_paused("old", true);
  EXPECT_EQ(world.tick(after, "2027-01-07T01:00Z"), Ids{"added_2027-01-06"});

  world.set_paused("new", false);
  EXPECT_EQ(world.tick(before, "2027-01-08T01:00Z"), Ids{"old_2027-01-07"});
}

TEST(Pause, RunsOutNoTimeoutDownstream) {
  Project project(plan::Plan{.wait_limits = {{"*", 60}}});
  project.add(CoordinatorSpec{.name = "writer", .actions = 1, .output = "mid"})
      .add(CoordinatorSpec{.name = "reader",
                           .actions = 1,
                           .controls = {.timeout = 1},
                           .inputs = {"mid"},
                           .output = "end"})
      .add(CoordinatorSpec{.name = "last", .actions = 1, .inputs = {"end"}})
      .add(CoordinatorSpec{.name = "seeker",
                           .actions = 1,
                           .controls = {.timeout = 1},
                           .inputs = {"mid"},
                           .reads_latest = true});
  World world;
  world.tick(project, "2026-12-31T23:00Z");
  world.set_paused("writer", true);

  EXPECT_EQ(world.tick(project, "2027-01-01T00:00Z"), Ids{});
  EXPECT_EQ(world.tick(project, "2027-01-01T09:00Z"), Ids{});

  world.set_paused("writer", false);
  world.paths = {"/mid/0/_SUCCESS", "/end/0/_SUCCESS"};
  EXPECT_EQ(world.tick(project, "2027-01-01T09:01Z").size(), 4U);
}

Project& add_awaiting_job(Project& project, const std::string& name) {
  return project.add(BatchSpec{.name = name, .needs = {{"bill"}}});
}

TEST(AwaitedProduct, KeepsARunWaitingUntilItIsProvided) {
  Project project(plan::Plan{.external_products = {"b*"}, .awaited_products = {"bill_*"}});
  add_awaiting_job(project, "a");
  World world;

  Runtime runtime(world, project);
  runtime.begin_run("2027-01-05,2027-01-06", {.is_isolated = true});
  runtime.proceed(std::chrono::seconds(10));
  EXPECT_EQ(world.record("a_2027-01-05").progress.note,
            "waits for `bill_2027-01-05`, which has not been provided");

  world.provide("a", "bill_2027-01-06");
  runtime.proceed(std::chrono::seconds(10));
  EXPECT_EQ(runtime.started, Ids{"a_2027-01-06"});
  EXPECT_FALSE(runtime.scheduler().is_done());
}

TEST(AwaitedProduct, IsThereInASimulation) {
  Project project(plan::Plan{.awaited_products = {"bill_*"}});
  World world;
  EXPECT_EQ(world.run(add_awaiting_job(project, "a"), "2027-01-05", {.is_simulated = true}),
            Ids{"a_2027-01-05"});
}

TEST(AwaitedProduct, StaysWithItsProjectThroughAMergeAndASplit) {
  const auto project_of = [](const std::string& name, const Ids& jobs) {
    auto project =
        std::make_unique<Project>(plan::Plan{.project = name, .awaited_products = {"bill_*"}});
    for (const std::string& job : jobs) {
      add_awaiting_job(*project, job);
    }
    return project;
  };
  World world;
  world.enter(*project_of("one", {"a", "b"}), "2027-01-05");
  world.enter(*project_of("", {"c"}), "2027-01-05");

  world.provide("c", "bill_2027-01-05");
  EXPECT_EQ(world.run(*project_of("one", {"a", "b"}), "2027-01-05"), Ids{});
  world.enter(*project_of("one", {"a", "b", "c"}), "2027-01-05");

  // This project gets the number of the one that is gone.
  EXPECT_EQ(world.run(*project_of("two", {"d"}), "2027-01-05"), Ids{});

  EXPECT_EQ(world.run(*project_of("one", {"a", "c"}), "2027-01-05").size(), 2U);
  EXPECT_EQ(world.run(*project_of("three", {"b"}), "2027-01-05"), Ids{"b_2027-01-05"});
}

}  // namespace
}  // namespace pwc::scheduler::testing
