#include <array>
#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "compiler/ir/program.h"
#include "runtime/el/calls.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/readiness.h"
#include "runtime/plan/schedule.h"
#include "runtime/time/cron.h"

namespace pwc::plan {
namespace {

using testing::ElementsAre;

time::Instant midnight(const char* date) {
  return time::parse_date(date).value_or(0) * time::seconds_per_day;
}

constexpr std::uint16_t all_months = 0x1FFE;

TEST(Cron, CountsWhatItLists) {
  const time::Cron cron{.minutes = (1ULL << 5) | (1ULL << 50),
                        .hours = (1U << 0) | (1U << 23),
                        .months = all_months,
                        .days_before_last = 2,
                        .weekdays = 1U << 5,
                        .offset = 9 * 3600};

  for (time::Instant from = midnight("2020-02-20"); from < midnight("2020-03-01"); from += 4500) {
    const time::Instant until = from + 41 * time::seconds_per_day + 600;
    const std::vector<time::Instant> times = cron.between(from, until);

    EXPECT_EQ(cron.count_between(from, until), std::ssize(times));
    EXPECT_EQ(cron.first_between(from, until), times.front());
  }
}

TEST(Cron, CountsWhatItListsOverCenturies) {
  const std::array crons{
      time::Cron{.months = 1U << 2, .days = 1U << 29},
      time::Cron{.months = all_months, .days = 1U << 31, .moves_off_weekend = true},
      time::Cron{.months = all_months, .days_before_last = 0, .weekdays = 1U << 5, .week = 5},
      time::Cron{.months = all_months,
                 .weekdays = 1U << 1,
                 .week = time::Cron::last_week,
                 .offset = -3600}};

  for (time::Cron cron : crons) {
    cron.minutes = 1;
    cron.hours = 1;

    for (const char* until : {"2000-01-01", "2101-03-01", "2400-01-01", "2903-07-31"}) {
      const time::Instant from = midnight("1999-12-31") + 60;
      EXPECT_EQ(cron.count_between(from, midnight(until)),
                std::ssize(cron.between(from, midnight(until))))
          << until;
    }
  }
}

TEST(Schedule, NumbersActionsFromTheStartAndStopsBeforeTheEnd) {
  const Periodic hourly{
      {midnight("2010-01-01") + 22 * time::seconds_per_hour, 60, time::Recurrence::Unit::Minute},
      midnight("2010-01-02") + 2 * time::seconds_per_hour};
  const std::vector<Moment> runs = runs_on(
      hourly, {*time::parse_date("2010-01-02"), *time::parse_date("2010-01-09")}, time::Zone());

  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[0], (Moment{*time::parse_date("2010-01-02"), midnight("2010-01-02"), 3}));
  EXPECT_EQ(runs[1].number, 4);
}

// Daily instances `NAME/0`, `NAME/1`..., and an action whose nominal time is that of instance 10.
class Inputs : public testing::Test {
 protected:
  void add_range(const std::string& name, int newest, int oldest) {
    const Entry entry{uri_of(name), texts().span(newest, oldest, -1)};
    action.inputs.push_back({texts().intern(name), {entry}, texts().intern("")});
  }

  void add_search(const std::string& name, Search::Direction direction, int nearest, int farthest) {
    ir::Algebra& algebra = program.algebra();
    const Search search{direction,
                        algebra.store(time::Recurrence{}),
                        uri_of(name),
                        algebra.store(nearest),
                        algebra.store(farthest),
                        algebra.store(3)};
    action.inputs.push_back({texts().intern(name), {}, texts().intern(""), {search}});
  }

  Readiness check(const std::set<std::string>& existing) {
    const auto is_there = [&](const Event& /*input*/, const std::string& /*uri*/,
                              const std::string& path) { return existing.contains(path); };
    return check_inputs(program.plan().expressions, action, {.time = 10 * time::seconds_per_day},
                        12 * time::seconds_per_day, /*minutes_waited=*/0, is_there);
  }

  TextId uri_of(const std::string& name) {
    return texts().store(ir::Text(name + "/") + texts().digits(program.algebra().item()));
  }

  ir::Texts& texts() { return program.texts(); }

  ir::Program program{Plan{}};
  Action action;
};

TEST_F(Inputs, ASearchThatComesUpShortIsNamedAsItIsWritten) {
  add_search("a", Search::Direction::Latest, 1, 2);

  EXPECT_THAT(check({"a/12", "a/7"}).missing, ElementsAre("a: latestRange(-2, -1)"));
}

TEST_F(Inputs, WhatTheLogicChoseIsRenderedOnceItIsKnown) {
  add_range("a", 2, 1);
  add_range("b", 2, 1);
  const StringId unnamed = texts().intern("");
  action.logic = {{Condition::Kind::Or, texts().intern("in"), {1, 2}},
                  {Condition::Kind::Inputs, unnamed, {0}},
                  {Condition::Kind::Inputs, unnamed, {1}}};

  const Readiness ready = check({"a/1", "b/1", "b/2"});
  const TextId found = texts().store(texts().call(el::Function::FoundUris, {"in"}));
  EXPECT_EQ(render(program.plan().expressions, found, {.facts = &ready.facts}), "b/2,b/1");
  EXPECT_EQ(render(program.plan().expressions, found, {}), "${coord:dataIn('in')}");
}

}  // namespace
}  // namespace pwc::plan
