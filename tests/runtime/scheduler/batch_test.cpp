#include <gtest/gtest.h>

#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {
namespace {

using HookKind = plan::Hook::Kind;

TEST(Products, HoldAConsumerUntilAllProducersHaveSucceeded) {
  Project project;
  project.add(BatchSpec{.name = "report", .needs = {{"raw"}}})
      .add(BatchSpec{.name = "a", .products = {{"raw"}}})
      .add(BatchSpec{.name = "b", .products = {{"raw"}}})
      .add(BatchSpec{.name = "other"});
  World world;
  world.failures["b_2027-01-05"] = 1;

  EXPECT_EQ(world.run(project, "2027-01-05"),
            (Ids{"a_2027-01-05", "b_2027-01-05", "other_2027-01-05"}));
  EXPECT_EQ(world.state("report_2027-01-05"), State::Waiting);
  EXPECT_EQ(world.run(project, "2027-01-05"), (Ids{"b_2027-01-05", "report_2027-01-05"}));
  EXPECT_EQ(world.run(project, "2027-01-05"), Ids{});
}

TEST(Products, ThatNothingMakesAreNeverIgnored) {
  Project project;
  project.add(BatchSpec{.name = "a"}).add(BatchSpec{.name = "b", .needs = {{"a"}, {"typo"}}});

  EXPECT_EQ(World().run(project, "2027-01-05"), Ids{"a_2027-01-05"});
}

TEST(Products, OfALaterDateAreWaitedFor) {
  Project project;
  project.add(BatchSpec{.name = "early", .needs = {{"late", 1}}}).add(BatchSpec{.name = "late"});
  World world;

  EXPECT_EQ(world.run(project, "2027-01-05,2027-01-06"),
            (Ids{"late_2027-01-05", "late_2027-01-06", "early_2027-01-05"}));
}

TEST(FirstDate, ExemptsWhatIsBeforeItButNoLaterGap) {
  Project project;
  project.add(BatchSpec{.name = "sum", .needs = {{"sum", -1}}});
  World world;

  EXPECT_EQ(world.run(project, "2027-01-05"), Ids{"sum_2027-01-05"});
  EXPECT_EQ(world.run(project, "2027-01-07"), Ids{});
  EXPECT_EQ(world.run(project, "2027-01-06,2027-01-07"), (Ids{"sum_2027-01-06", "sum_2027-01-07"}));
}

TEST(FirstDate, IsNotMovedByABackfill) {
  Project project;
  project.add(BatchSpec{.name = "sum", .needs = {{"sum", -1}}});
  World world;
  world.run(project, "2027-01-20");

  world.failures["sum_2027-01-01"] = 1;
  world.run(project, "2027-01-01");
  EXPECT_EQ(world.run(project, "2027-01-10"), Ids{"sum_2027-01-10"});

  // A run that was registered counts, wherever it lies.
  EXPECT_EQ(world.run(project, "2027-01-02"), Ids{});
}

TEST(FirstDate, OfANewJobIsItsOwn) {
  Project project;
  World world;
  world.run(project.add(BatchSpec{.name = "old"}), "2027-01-01");

  project.add(BatchSpec{.name = "new", .needs = {{"new", -1}}})
      .add(BatchSpec{.name = "gap", .needs = {{"old", -1}}});
  EXPECT_EQ(world.run(project, "2027-01-05"), (Ids{"old_2027-01-05", "new_2027-01-05"}));
  EXPECT_EQ(world.state("old_2027-01-01"), State::Succeeded);
}

TEST(FirstDate, ExemptsANeedBeforeTheProjectsDates) {
  Project project;
  project.add(BatchSpec{.name = "sum", .needs = {{"sum", -1}}});

  EXPECT_EQ(World().run(project, "2026-12-01"), Ids{"sum_2026-12-01"});
}

TEST(Batches, StartByPriorityThenDate) {
  Project project;
  project.add(BatchSpec{.name = "slow", .priority = 5})
      .add(BatchSpec{.name = "urgent", .priority = -1});

  EXPECT_EQ(World().run(project, "2027-01-01,2027-01-02"),
            (Ids{"urgent_2027-01-01", "urgent_2027-01-02", "slow_2027-01-01", "slow_2027-01-02"}));
}

TEST(Batches, SkipFreesConsumersAndSuspendHoldsThem) {
  Project project;
  project.add(BatchSpec{.name = "skip", .needs = {{"hold"}}, .state = plan::Batch::State::Skip})
      .add(BatchSpec{.name = "hold", .state = plan::Batch::State::Suspend})
      .add(BatchSpec{.name = "free", .needs = {{"skip"}}})
      .add(BatchSpec{.name = "held", .needs = {{"hold"}}});
  World world;

  EXPECT_EQ(world.run(project, "2027-01-01"), Ids{"free_2027-01-01"});
  EXPECT_EQ(world.state("skip_2027-01-01"), State::Succeeded);
  EXPECT_EQ(world.state("hold_2027-01-01"), State::Suspended);
}

HookSpec retrial(int count) {
  return {HookKind::Retrial, {{"count", std::to_string(count)}, {"interval", "600"}}};
}

TEST(Hooks, RetrialCountsAttemptsAndKeepsItsInterval) {
  Project project;
  project.add(BatchSpec{.name = "a", .hooks = {retrial(9), retrial(3)}});
  World world;
  world.failures["a_2027-01-01"] = 100;

  EXPECT_EQ(world.tick(project, "2027-01-02T00:00Z").size(), 1);
  EXPECT_EQ(world.tick(project, "2027-01-02T00:10Z").size(), 0);
  EXPECT_EQ(world.tick(project, "2027-01-02T00:11Z").size(), 1);
  EXPECT_EQ(world.state("a_2027-01-01"), State::Waiting);
  EXPECT_EQ(world.tick(project, "2027-01-02T00:30Z").size(), 1);
  EXPECT_EQ(world.state("a_2027-01-01"), State::Failed);
  EXPECT_EQ(world.tick(project, "2027-01-02T09:00Z").size(), 0);
}

TEST(Hooks, ARetrySuppressesLaterHooksAndSlack) {
  const auto on_failure = [](HookKind kind) {
    return HookSpec{kind, {{"on", "FAILED"}, {"to", "a"}}};
  };
  Project project;
  project.add(BatchSpec{
      .name = "a",
      .hooks = {on_failure(HookKind::MailNotification), on_failure(HookKind::SlackNotification),
                retrial(2), on_failure(HookKind::HttpNotification)}});
  World world;
  world.failures["a_2027-01-01"] = 2;

  EXPECT_EQ(world.run(project, "2027-01-01", {.waits = true}).size(), 2);

  using enum Notification::Kind;
  EXPECT_EQ(world.notifications, (decltype(world.notifications){
                                     {Mail, false}, {Mail, false}, {Slack, false}, {Http, false}}));
}

TEST(Hooks, SkipOnFailFreesConsumersAndDiscardDoesNot) {
  Project project;
  project.add(BatchSpec{.name = "skips", .hooks = {{HookKind::SkipOnFail}}})
      .add(BatchSpec{.name = "discards", .hooks = {{HookKind::DiscardOnFail}}})
      .add(BatchSpec{.name = "free", .needs = {{"skips"}}})
      .add(BatchSpec{.name = "held", .needs = {{"discards"}}});
  World world;
  world.failures = {{"skips_2027-01-01", 1}, {"discards_2027-01-01", 1}};
  world.run(project, "2027-01-01");

  EXPECT_EQ(world.state("free_2027-01-01"), State::Succeeded);
  EXPECT_EQ(world.state("discards_2027-01-01"), State::Discarded);
  EXPECT_EQ(world.state("held_2027-01-01"), State::Waiting);
}

TEST(Tick, StartsOneLagAgoAndCatchesUpInOrder) {
  Project project;
  project.add(BatchSpec{.name = "a"});
  World world;

  EXPECT_EQ(world.tick(project, "2027-01-05T09:00Z"), Ids{"a_2027-01-04"});
  EXPECT_EQ(world.tick(project, "2027-01-05T23:59Z"), Ids{});
  EXPECT_EQ(world.tick(project, "2027-01-08T00:00Z"),
            (Ids{"a_2027-01-05", "a_2027-01-06", "a_2027-01-07"}));
  EXPECT_EQ(world.tick(project, "2027-01-08T00:05Z", "2027-01-03"), Ids{"a_2027-01-03"});
}

TEST(Tick, KeepsToASinceThatIsStillToCome) {
  Project project;
  project.add(BatchSpec{.name = "a"});
  World world;

  EXPECT_EQ(world.tick(project, "2027-01-05T09:00Z", "2027-01-07"), Ids{});
  EXPECT_EQ(world.tick(project, "2027-01-06T09:00Z"), Ids{});
  EXPECT_EQ(world.tick(project, "2027-01-08T09:00Z"), Ids{"a_2027-01-07"});
}

TEST(Tick, RunsANewJobFromTheNextDateOn) {
  Project project;
  World world;
  world.tick(project.add(BatchSpec{.name = "a"}), "2027-01-02T00:00Z");

  project.add(BatchSpec{.name = "b"});
  EXPECT_EQ(world.tick(project, "2027-01-03T00:00Z"), (Ids{"a_2027-01-02", "b_2027-01-02"}));
}

TEST(Tick, KeepsStartTimesWhichRunIgnores) {
  Project project;
  project.add(BatchSpec{.name = "noon", .start_after = 12 * 3600})
      .add(BatchSpec{.name = "week", .start_after = 7 * 86400});
  World world;

  EXPECT_EQ(world.tick(project, "2027-01-01T11:59Z", "2027-01-01"), Ids{});
  EXPECT_EQ(world.tick(project, "2027-01-01T12:00Z"), Ids{"noon_2027-01-01"});
  EXPECT_EQ(world.tick(project, "2027-01-07T23:59Z").size(), 6);
  EXPECT_EQ(world.tick(project, "2027-01-08T00:00Z"), Ids{"week_2027-01-01"});
  EXPECT_EQ(world.run(project, "2027-02-01").size(), 2);
}

// Ticks every half hour for two days from local midnight, and gives when each run started.
std::map<std::string, std::vector<std::string>> starts_over(const Project& project,
                                                            const std::string& midnight) {
  std::map<std::string, std::vector<std::string>> starts;
  World world;

  for (int step = 0; step <= 104; ++step) {
    const std::string now = time::format_instant(instant_of(midnight) + step * 1800);
    for (const std::string& id : world.tick(project, now, midnight.substr(0, 10))) {
      starts[id].push_back(now);
    }
  }
  return starts;
}

void add_hourly_and_daily(Project& project) {
  for (int hour = 0; hour < 24; ++hour) {
    project.add(BatchSpec{
        .name = "h" + std::to_string(hour), .time_of_day = hour * 3600 + 1800, .period = 3600});
  }
  project.add(BatchSpec{.name = "daily"}).add(BatchSpec{.name = "night", .start_after = 9000});
}

TEST(Tick, RunsEachOnceWhenTheClocksGoForward) {
  Project project("Europe/Berlin");
  add_hourly_and_daily(project);
  auto starts = starts_over(project, "2027-03-28T00:00+01:00");

  for (int hour = 0; hour < 24; ++hour) {
    EXPECT_EQ(starts["h" + std::to_string(hour) + "_2027-03-28"].size(), 1) << hour;
  }
  EXPECT_EQ(starts["night_2027-03-28"], Ids{"2027-03-28T01:30Z"});
  EXPECT_EQ(starts["daily_2027-03-28"], Ids{"2027-03-28T22:00Z"});
}

TEST(Tick, RunsEachOnceWhenTheClocksGoBack) {
  Project project("Europe/Berlin");
  add_hourly_and_daily(project);
  auto starts = starts_over(project, "2027-10-31T00:00+02:00");

  for (int hour = 0; hour < 24; ++hour) {
    EXPECT_EQ(starts["h" + std::to_string(hour) + "_2027-10-31"].size(), 1) << hour;
  }
  EXPECT_EQ(starts["night_2027-10-31"], Ids{"2027-10-31T00:30Z"});
  EXPECT_EQ(starts["h2_2027-10-31"], Ids{"2027-10-31T02:30Z"});
  EXPECT_EQ(starts["daily_2027-10-31"], Ids{"2027-10-31T23:00Z"});
}

}  // namespace
}  // namespace pwc::scheduler::testing
