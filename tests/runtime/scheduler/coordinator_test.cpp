#include <gtest/gtest.h>

#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {
namespace {

using Execution = plan::Controls::Execution;

std::string flag(const std::string& dataset, int index) {
  return "/" + dataset + "/" + std::to_string(index) + "/_SUCCESS";
}

TEST(Actions, StartWhenTheirFlagAppears) {
  Project project;
  project.add(CoordinatorSpec{.name = "c", .actions = 2, .inputs = {"in"}});
  World world;
  world.paths = {flag("in", 1), "/in/0"};

  Runtime runtime(world, project);
  runtime.begin_run("2027-01-01", {});
  runtime.proceed(std::chrono::seconds(30));
  EXPECT_EQ(runtime.started, Ids{"c@2"});
  EXPECT_FALSE(runtime.scheduler().is_done());

  world.paths.insert(flag("in", 0));
  runtime.proceed(std::chrono::seconds(10));
  EXPECT_EQ(runtime.started, (Ids{"c@2", "c@1"}));
  EXPECT_TRUE(runtime.scheduler().is_done());
}

TEST(Actions, ShareOneBatchOfLooks) {
  Project project;
  project.add(CoordinatorSpec{.name = "a", .inputs = {"in"}})
      .add(CoordinatorSpec{.name = "b", .inputs = {"in"}});
  World world;
  world.run(project, "2027-01-01");

  EXPECT_EQ(world.looks, (std::vector<Ids>{{flag("in", 0), flag("in", 1), flag("in", 2)}}));
}

TEST(Actions, WaitForAnUnfinishedProducerDespiteAnOldFlag) {
  Project project;
  project.add(CoordinatorSpec{.name = "reader", .actions = 2, .inputs = {"mid"}})
      .add(CoordinatorSpec{.name = "writer", .actions = 1, .output = "mid"});
  World world;
  world.paths = {flag("mid", 0), flag("mid", 1)};
  world.failures["writer@1"] = 1;

  // The second instance lies after the writer's end, so it is an outside feed.
  EXPECT_EQ(world.run(project, "2027-01-01"), (Ids{"writer@1", "reader@2"}));
  EXPECT_EQ(world.run(project, "2027-01-01"), (Ids{"writer@1", "reader@1"}));
}

TEST(Actions, NeedTheFlagEvenAfterTheirProducer) {
  Project project;
  project.add(CoordinatorSpec{.name = "reader", .actions = 1, .inputs = {"mid"}})
      .add(CoordinatorSpec{.name = "writer", .actions = 1, .output = "mid"});

  EXPECT_EQ(World().run(project, "2027-01-01"), Ids{"writer@1"});
}

TEST(Actions, SeeWhatAJobOfTheSameTickWrote) {
  Project project;
  project.add(CoordinatorSpec{.name = "c", .actions = 1, .inputs = {"in"}})
      .add(BatchSpec{.name = "a"})
      .add(BatchSpec{.name = "b"});
  World world;
  world.on_start = [&](const Attempt& attempt) {
    if (attempt.record.job == "b") {
      world.paths.insert(flag("in", 0));
    }
  };

  EXPECT_EQ(world.tick(project, "2027-01-02T00:00Z"), (Ids{"a_2027-01-01", "b_2027-01-01", "c@1"}));
}

TEST(Actions, KeepTheirHistoryWhenStartIsEdited) {
  World world;
  world.run(Project().add(CoordinatorSpec{.name = "c", .start = "2027-01-01T01:00Z"}),
            "2027-01-01");

  EXPECT_EQ(world.run(Project().add(CoordinatorSpec{.name = "c", .actions = 4}), "2027-01-01"),
            Ids{"c@1"});
  EXPECT_EQ(world.record("c@4").key.slot, instant_of("2027-01-01T03:00Z"));
}

TEST(Actions, RunOnceAcrossBothClockChanges) {
  for (const std::string date : {"2027-03-27", "2027-10-30"}) {
    Project project("Europe/Berlin");
    project.add(CoordinatorSpec{.name = "hourly", .start = date + "T00:00Z", .actions = 48})
        .add(CoordinatorSpec{.name = "daily",
                             .start = date + "T01:30Z",
                             .unit = time::Recurrence::Unit::Day,
                             .count = 1});
    World world;

    std::multiset<std::string> started;
    for (int hour = 0; hour < 52; ++hour) {
      const Ids ids =
          world.tick(project, time::format_instant(instant_of(date + "T00:00Z") + hour * 3600));
      started.insert(ids.begin(), ids.end());
      EXPECT_EQ(started.count("hourly@" + std::to_string(hour + 1)), hour < 48 ? 1 : 0);
    }
    EXPECT_EQ(started.size(), 48 + 3);
  }
}

TEST(Timeout, CountsWholeMinutesFromCreation) {
  Project project;
  project.add(
      CoordinatorSpec{.name = "c", .actions = 2, .controls = {.timeout = 10}, .inputs = {"in"}});
  World world;

  world.tick(project, "2027-01-01T05:00Z");
  world.tick(project, "2027-01-01T05:10Z");
  EXPECT_EQ(world.state("c@1"), State::Waiting);

  // Inputs are tested first.
  world.paths = {flag("in", 1)};
  EXPECT_EQ(world.tick(project, "2027-01-01T05:11Z"), Ids{"c@2"});
  EXPECT_EQ(world.state("c@1"), State::TimedOut);
}

TEST(Timeout, OfZeroLooksOnceButLetsAProducerRun) {
  Project project;
  project.add(CoordinatorSpec{.name = "reader", .controls = {.timeout = 0}, .inputs = {"mid"}})
      .add(CoordinatorSpec{.name = "writer", .actions = 2, .output = "mid"});
  World world;
  world.paths = {flag("mid", 0), flag("mid", 1)};
  world.failures["writer@2"] = 1;
  world.tick(project, "2027-01-01T05:00Z");

  EXPECT_EQ(world.state("reader@1"), State::Succeeded);
  EXPECT_EQ(world.state("reader@2"), State::TimedOut);
  EXPECT_EQ(world.state("reader@3"), State::TimedOut);
}

TEST(Timeout, EndsARunThatWaits) {
  Project project;
  project.add(
      CoordinatorSpec{.name = "c", .actions = 1, .controls = {.timeout = 1}, .inputs = {"in"}});
  World world;
  const Time start = world.time;
  world.run(project, "2027-01-01", {.poll = std::chrono::hours(1)});

  EXPECT_EQ(world.state("c@1"), State::TimedOut);
  EXPECT_EQ(world.time - start, std::chrono::minutes(2));
}

TEST(Timeout, IsNotRunOutByAFailureToLook) {
  Project project;
  project.add(
      CoordinatorSpec{.name = "c", .actions = 1, .controls = {.timeout = 0}, .inputs = {"in"}});
  World world;
  world.is_probe_broken = true;
  world.tick(project, "2027-01-01T05:00Z");

  EXPECT_EQ(world.state("c@1"), State::Waiting);
  EXPECT_EQ(world.record("c@1").progress.note, "cannot look for /in/0/_SUCCESS: no route");
}

TEST(Concurrency, LimitsActionsWhateverTheSlots) {
  for (const auto& [concurrency, expected] : {std::pair{0, 0}, {1, 1}, {2, 2}, {-1, 5}}) {
    Project project;
    project.add(
        CoordinatorSpec{.name = "c", .actions = 5, .controls = {.concurrency = concurrency}});
    World world;

    Runtime runtime(world, project);
    runtime.begin_run("2027-01-01", {.slots = 8});
    runtime.proceed();
    EXPECT_EQ(runtime.most_at_once, expected);
    EXPECT_TRUE(runtime.scheduler().is_done());
  }
}

TEST(Concurrency, HoldsAcrossProcesses) {
  Project project;
  project.add(CoordinatorSpec{.name = "c", .start = "2027-01-01T23:00Z", .actions = 2});
  World world;
  Runtime first(world, project);
  Runtime second(world, project);

  first.begin_run("2027-01-01", {});
  first.step();
  second.begin_run("2027-01-02", {});
  second.proceed(std::chrono::seconds(5));
  EXPECT_EQ(second.started, Ids{});

  first.proceed();
  second.proceed();
  EXPECT_EQ(second.started, Ids{"c@2"});
}

TEST(Throttle, DelaysCreationAndSoTheTimeout) {
  Project project;
  project.add(CoordinatorSpec{
      .name = "c", .actions = 4, .controls = {.timeout = 10, .throttle = 2}, .inputs = {"in"}});
  World world;
  world.paths = {flag("in", 2)};

  EXPECT_EQ(world.tick(project, "2027-01-01T05:00Z"), Ids{});
  EXPECT_EQ(world.tick(project, "2027-01-01T05:20Z"), Ids{"c@3"});
  EXPECT_EQ(world.state("c@2"), State::TimedOut);
  EXPECT_EQ(world.state("c@4"), State::Waiting);
}

TEST(Execution, LifoTakesTheNewestOfAWholeBacklog) {
  Project project;
  project.add(CoordinatorSpec{
      .name = "c", .controls = {.throttle = 1, .execution = Execution::Lifo}, .inputs = {"in"}});
  World world;
  world.paths = {flag("in", 0), flag("in", 1), flag("in", 2)};

  EXPECT_EQ(world.tick(project, "2027-01-01T05:00Z"), (Ids{"c@3", "c@2", "c@1"}));
}

TEST(Execution, LastOnlySkipsOnceTheNextIsDue) {
  Project project;
  project
      .add(CoordinatorSpec{.name = "c",
                           .actions = 5,
                           .controls = {.execution = Execution::LastOnly},
                           .output = "mid"})
      .add(CoordinatorSpec{.name = "reader", .actions = 1, .inputs = {"mid"}});
  World world;
  world.paths = {flag("mid", 0)};

  EXPECT_EQ(world.tick(project, "2027-01-01T02:59Z"), Ids{"c@3"});
  EXPECT_EQ(world.state("c@1"), State::Skipped);
  EXPECT_EQ(world.state("reader@1"), State::Waiting);
  EXPECT_EQ(world.tick(project, "2027-01-09T00:00Z"), Ids{"c@5"});
}

TEST(Execution, NoneSkipsAfterAMinuteUnlessTheClockIsIgnored) {
  Project project;
  project.add(CoordinatorSpec{.name = "c", .controls = {.execution = Execution::None}});
  World world;

  EXPECT_EQ(world.tick(project, "2027-01-01T01:01Z"), Ids{"c@2"});
  EXPECT_EQ(world.tick(project, "2027-01-01T02:02Z"), Ids{});
  EXPECT_EQ(world.state("c@3"), State::Skipped);
  EXPECT_EQ(World().run(project, "2027-01-01").size(), 3);
}

TEST(Latest, CountsBackFromCreationInFewBatches) {
  Project project;
  project.add(CoordinatorSpec{.name = "c", .actions = 1, .inputs = {"in"}, .reads_latest = true});
  World world;
  world.paths = {flag("in", 3), flag("in", 7), flag("in", 500)};

  Ids found;
  world.on_start = [&](const Attempt& attempt) { found = attempt.facts.found_uris.at("in"); };
  world.tick(project, "2027-01-10T00:00Z", "2027-01-01");

  EXPECT_EQ(found, Ids{"/in/7"});
  EXPECT_LT(world.looks.size(), 10);
}

TEST(InputLogic, PassesOverAnInputThatIsBeingRemade) {
  Project project;
  project
      .add(CoordinatorSpec{
          .name = "c", .actions = 1, .inputs = {"best", "spare"}, .takes_any = true})
      .add(CoordinatorSpec{.name = "writer", .actions = 1, .output = "best"});
  World world;
  world.paths = {flag("best", 0), flag("spare", 0)};
  world.failures["writer@1"] = 1;

  Ids found;
  world.on_start = [&](const Attempt& attempt) {
    if (attempt.record.job == "c") {
      found = attempt.facts.found_uris.at("any");
    }
  };
  world.run(project, "2027-01-01");
  EXPECT_EQ(found, Ids{"/spare/0"});
}

}  // namespace
}  // namespace pwc::scheduler::testing
