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

std::vector<std::string> firings(const time::Cron& cron, const char* from, const char* until) {
  std::vector<std::string> times;
  for (const time::Instant time : cron.between(midnight(from), midnight(until))) {
    times.push_back(time::format_instant(time));
  }
  return times;
}

constexpr std::uint16_t all_months = 0x1FFE;

TEST(Cron, NearestWeekdayStaysInItsMonthAndNeedsTheDay) {
  const time::Cron cron{
      .minutes = 1, .hours = 1, .months = all_months, .days = 1U << 31, .moves_off_weekend = true};

  EXPECT_THAT(firings(cron, "2021-01-01", "2021-06-01"),
              ElementsAre("2021-01-29T00:00Z", "2021-03-31T00:00Z", "2021-05-31T00:00Z"));
}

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

TEST(FlagPath, CollapsesDoubledSlashes) {
  EXPECT_EQ(flag_path("hdfs://nn/a//b/", "_DONE"), "hdfs://nn/a/b/_DONE");
  EXPECT_EQ(flag_path("file:///a", ""), "file:///a");
}

TEST(Calls, WritePartitionsAsOozieDoes) {
  const std::string uris = "hcat://a:1,hcat://b:1/db/t/day=9;in=us,hcat://a:1/db/t/day=10;in=us";

  EXPECT_EQ(el::call(el::Function::PartitionFilter, {uris, "pig"}, nullptr),
            "(day=='9' AND in=='us') OR (day=='10' AND in=='us')");
  EXPECT_EQ(el::call(el::Function::PartitionMinimum, {uris, "day"}, nullptr), "10");
  EXPECT_EQ(el::call(el::Function::PartitionList, {"hcat://a/db/t/x=1;y=2"}, nullptr), "'x=1,y=2'");
  EXPECT_EQ(el::call(el::Function::UrlEncode, {"a b/é"}, nullptr), "a+b%2F%C3%A9");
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

  Readiness check(const std::set<std::string>& existing, std::int64_t minutes_waited = 0) {
    const auto is_there = [&](const Event& /*input*/, const std::string& /*uri*/,
                              const std::string& path) { return existing.contains(path); };
    return check_inputs(program.plan().expressions, action, {.time = 10 * time::seconds_per_day},
                        12 * time::seconds_per_day, minutes_waited, is_there);
  }

  TextId uri_of(const std::string& name) {
    return texts().store(ir::Text(name + "/") + texts().digits(program.algebra().item()));
  }

  ir::Texts& texts() { return program.texts(); }

  ir::Program program{Plan{}};
  Action action;
};

TEST_F(Inputs, LatestCountsBackFromTheActualTime) {
  add_search("a", Search::Direction::Latest, 1, 2);

  EXPECT_THAT(check({"a/13", "a/12", "a/7", "a/0"}).facts.found_uris["a"],
              ElementsAre("a/7", "a/0"));
  EXPECT_THAT(check({"a/12", "a/7"}).missing, ElementsAre("a: latestRange(-2, -1)"));
}

TEST_F(Inputs, FutureStopsAtItsLimit) {
  add_search("a", Search::Direction::Future, 1, 1);

  EXPECT_THAT(check({"a/9", "a/10", "a/13"}).facts.found_uris["a"], ElementsAre("a/13"));
  EXPECT_FALSE(check({"a/10", "a/14"}).is_ready);
}

TEST_F(Inputs, OrTakesTheFirstWholeInput) {
  add_range("a", 2, 1);
  add_range("b", 2, 1);
  const StringId unnamed = texts().intern("");
  action.logic = {{Condition::Kind::Or, texts().intern("in"), {1, 2}},
                  {Condition::Kind::Inputs, unnamed, {0}},
                  {Condition::Kind::Inputs, unnamed, {1}}};

  EXPECT_FALSE(check({"a/1", "b/2"}).is_ready);

  const Readiness ready = check({"a/1", "b/1", "b/2"});
  const TextId found = texts().store(texts().call(el::Function::FoundUris, {"in"}));
  EXPECT_EQ(render(program.plan().expressions, found, {.facts = &ready.facts}), "b/2,b/1");
  EXPECT_EQ(render(program.plan().expressions, found, {}), "${coord:dataIn('in')}");
}

TEST_F(Inputs, CombineAcceptsItsMinimumAfterTheWait) {
  add_range("a", 3, 1);
  add_range("b", 3, 1);
  action.logic = {{Condition::Kind::Inputs, texts().intern("in"), {0, 1}, 2, 30}};

  EXPECT_FALSE(check({"a/1", "b/1", "b/3"}, 29).is_ready);
  EXPECT_FALSE(check({"a/1", "b/1"}, 30).is_ready);
  EXPECT_THAT(check({"a/1", "b/1", "b/3"}, 30).facts.found_uris["in"], ElementsAre("b/3", "a/1"));
  EXPECT_TRUE(check({"a/1", "a/2", "b/3"}, 0).is_ready);
}

}  // namespace
}  // namespace pwc::plan
