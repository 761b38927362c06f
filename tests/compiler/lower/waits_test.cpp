#include "compiler/lower/waits.h"

#include <set>

#include <gmock/gmock.h>

#include "compiler/lower/awaited_days.h"
#include "compiler/lower/task_waits.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/search/producers.h"
#include "tests/compiler/lower/project.h"

namespace pwc::lower {
namespace {

using testing::ElementsAre;
using testing::Pair;

class LoweredWaits : public ProjectTest {
 protected:
  LoweredWaits() : ProjectTest({.dates = project_dates, .external_products = {"vendor_*"}}) {}

  // This lowers the project as it stands, with each template as a task of its own.
  void lower() {
    support::Store<plan::JobId, TaskId> task_of;
    while (task_of.size() < plan().jobs.size()) {
      task_of.add(static_cast<TaskId>(task_of.size()));
    }

    waits = lower_waits(program);
    task_waits = waits_among_tasks(plan(), waits, task_of);
  }

  WaitId wait_of(plan::JobId job, std::size_t need = 0) const { return waits.of_job[job][need]; }

  DaysQuery query_of(plan::JobId job, std::size_t need = 0) const {
    return {wait_of(job, need), {waits[wait_of(job, need)].products}};
  }

  Waits waits;
  TaskWaits task_waits;
};

std::set<time::Day> days_of_run(const AwaitedDays::Source& source, std::size_t run) {
  std::set<time::Day> days;
  for (const Track& track : source.tracks) {
    for (time::Day day = track[run].first; day <= track[run].last; ++day) {
      days.insert(day);
    }
  }
  return days;
}

TEST_F(LoweredWaits, JobsThatAreAlikeShareTheirProductsAndWaits) {
  const plan::JobId one = add({.products = {dated("other_"), dated("p_")}});
  const plan::JobId two = add({.products = {dated("p_")}});
  const plan::JobId reader = add({.needs = {dated("p_")}});
  const plan::JobId second_reader = add({.needs = {dated("p_")}});
  lower();

  const Wait& wait = waits[wait_of(reader)];
  EXPECT_THAT(wait.consumers, ElementsAre(reader, second_reader));
  EXPECT_EQ(wait.outside, std::nullopt);

  ASSERT_EQ(wait.products.size(), 1);
  EXPECT_THAT(waits.products[wait.products[0]].producers,
              ElementsAre(testing::FieldsAre(one, 1), testing::FieldsAre(two, 0)));
}

TEST_F(LoweredWaits, AJobThatIsSkippedWaitsForNothing) {
  const plan::JobId job =
      add({.needs = {dated("p_")}, .work = {.state = plan::Batch::State::Skip}});
  lower();

  EXPECT_TRUE(waits.of_job[job].empty());
}

TEST_F(LoweredWaits, WhatNothingMakesIsOutsideUnlessItIsDeclaredExternal) {
  const plan::JobId job = add({.needs = {dated("hdfs://nn/"), dated("lost_"), dated("vendor_")}});
  lower();

  using testing::FieldsAre;
  using testing::Optional;
  EXPECT_THAT(waits[wait_of(job, 0)].outside,
              Optional(FieldsAre(ElementsAre(""), false, false, true)));
  EXPECT_THAT(waits[wait_of(job, 1)].outside,
              Optional(FieldsAre(ElementsAre(), false, false, true)));
  EXPECT_EQ(waits[wait_of(job, 2)].outside, std::nullopt);
}

TEST_F(LoweredWaits, TheAwaitedDaysAreThoseThatTheRuntimeWaitsFor) {
  add({.products = {dated("day_"), monthly("month_")}});
  add({.products = {undated("latest"), monthly("week_")}, .schedule = {mondays}});

  const plan::Entry since_launch{texts.store(ir::Text("day_") + texts.date(algebra.item())),
                                 texts.span(first_day + 3, algebra.run_day())};
  const plan::List needs{dated("day_", -1), dated("day_", 2), monthly("month_"),
                         undated("latest"), monthly("week_"), since_launch};
  const plan::JobId job = add({.needs = needs});
  lower();
  plan::Producers producers(plan());

  for (std::size_t need = 0; need < needs.size(); ++need) {
    const AwaitedDays days = awaited_days(plan(), waits, query_of(job, need)).value();
    ASSERT_EQ(std::ssize(days.runs), project_dates.size());

    for (std::size_t run = 0; run < days.runs.size(); ++run) {
      std::set<time::Day> expected;
      for (const plan::Need& name : plan::needs_of(plan(), {job, days.runs[run]}, need)) {
        for (const plan::Run& producer : producers.of(name.name, days.runs[run].day)) {
          expected.insert(producer.moment.day);
        }
      }
      ASSERT_EQ(days_of_run(days.sources[0], run), expected) << "need " << need << ", run " << run;
    }
  }
}

TEST_F(LoweredWaits, OutsideDataIsAwaitedOnlyOnDaysThatNoJobMakesIt) {
  add({.products = {dated("hdfs://nn/")}, .schedule = {mondays}});
  const plan::JobId job = add({.needs = {dated("hdfs://nn/", -1)}});
  lower();

  DaysQuery query = query_of(job);
  query.outside = PathDate{algebra.store(algebra.add(algebra.run_day(), -1))};
  const AwaitedDays days = awaited_days(plan(), waits, query).value();

  // The day before the project's first is excused, and 4 January is a Monday.
  EXPECT_THAT(days_of_run(days.sources[1], 0), ElementsAre());
  EXPECT_THAT(days_of_run(days.sources[1], 1), ElementsAre(first_day));
  EXPECT_THAT(days_of_run(days.sources[1], 4), ElementsAre());
  EXPECT_THAT(days_of_run(days.sources[0], 4), ElementsAre(first_day + 3));
  EXPECT_EQ(days.sources[0].first_day, first_day + 3);
}

TEST_F(LoweredWaits, QueriesThatDifferOnlyInTheirSharedTextHaveOneKey) {
  add({.products = {dated("a_"), dated("b_")}});
  const plan::JobId job = add({.needs = {dated("a_"), dated("b_"), dated("b_", -1)}});
  lower();

  const auto key = [&](std::size_t need) { return key_of(plan(), waits, query_of(job, need)); };
  EXPECT_EQ(key(0), key(1));
  EXPECT_NE(key(1), key(2));
}

TEST_F(LoweredWaits, ANameThatPrintsItsDayNeedsNoSearch) {
  add({.products = {dated("p_", 1), undated("flag"), monthly("month_")}});
  const plan::JobId job =
      add({.needs = {dated("p_", 1), undated("flag"), dated("p_", -2), monthly("month_")}});
  lower();

  EXPECT_TRUE(task_waits[wait_of(job, 0)].is_on_same_day());
  EXPECT_TRUE(task_waits[wait_of(job, 1)].is_on_same_day());

  const ProductionDay earlier = task_waits[wait_of(job, 2)].made_on.value();
  EXPECT_EQ(
      plan::evaluate(plan().expressions, earlier.day.value(), {first_day + 9}) + earlier.shift,
      first_day + 6);

  // Every run of the month so far gives this name.
  EXPECT_FALSE(task_waits[wait_of(job, 3)].made_on);
}

TEST_F(LoweredWaits, TheTemplatesOfATaskAreOneProducer) {
  time::DaySet others = every_day;
  others -= mondays;
  add({.products = {undated("flag")}, .schedule = {mondays}});
  add({.products = {undated("flag")}, .schedule = {others}});
  const plan::JobId job = add({.needs = {undated("flag")}});

  lower();
  EXPECT_EQ(task_waits[wait_of(job)].producers.size(), 2);
  EXPECT_FALSE(task_waits[wait_of(job)].made_on);

  support::Store<plan::JobId, TaskId> task_of;
  for (const TaskId task : {TaskId{0}, TaskId{0}, TaskId{1}}) {
    task_of.add(task);
  }
  task_waits = waits_among_tasks(plan(), waits, task_of);

  ASSERT_EQ(task_waits[wait_of(job)].producers.size(), 1);
  EXPECT_EQ(*task_waits[wait_of(job)].producers[0].days, every_day);
  EXPECT_TRUE(task_waits[wait_of(job)].is_on_same_day());
}

TEST_F(LoweredWaits, ARunThatRewritesItsDataHasToSearch) {
  const plan::JobId job = add(
      {.needs = {dated("hdfs://nn/"), dated("hdfs://nn/", -1)}, .products = {dated("hdfs://nn/")}});
  lower();

  EXPECT_TRUE(task_waits[wait_of(job, 0)].may_be_rewritten);
  EXPECT_FALSE(task_waits[wait_of(job, 0)].made_on);
  EXPECT_FALSE(task_waits[wait_of(job, 1)].may_be_rewritten);
}

TEST_F(LoweredWaits, TasksThatLeadToEachOtherAreOnOneLoop) {
  add({.needs = {dated("b_", -1)}, .products = {dated("a_")}});
  add({.needs = {dated("a_")}, .products = {dated("b_")}});
  add({.needs = {dated("b_")}});
  lower();

  EXPECT_THAT(task_waits.loops, ElementsAre(Pair(TaskId{0}, 1), Pair(TaskId{1}, 1)));
}

TEST(CyclesAmong, NamesEachByItsLowestTask) {
  const auto task = [](int number) { return static_cast<TaskId>(number); };

  EXPECT_THAT(cycles_among({{task(0), {task(2)}}, {task(1), {task(2)}}, {task(2), {task(1)}}}),
              ElementsAre(task(1)));
}

}  // namespace
}  // namespace pwc::lower
