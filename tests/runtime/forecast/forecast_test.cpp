#include "runtime/forecast/forecast.h"

#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/forecast/troubles.h"
#include "runtime/store/timings.h"
#include "tests/runtime/forecast/site.h"

namespace pwc::forecast::testing {
namespace {

using namespace std::chrono_literals;
using scheduler::testing::BatchSpec;
using scheduler::testing::CoordinatorSpec;
using scheduler::testing::day_of;
using scheduler::testing::Project;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using Outlook = ExpectedRun::Outlook;

// The runs of 4 January give the store its history. Those of the 5th fall due at `midnight`.
class Forecasts : public ::testing::Test {
 protected:
  Forecasts() {
    site_.duration_of = [this](const Record& record) -> Duration {
      return durations_.contains(record.id) ? durations_.at(record.id) : 1h;
    };
    site_.fails = [this](const Record& record) { return failing_.contains(record.id); };
    site_.arrival_of = [this](const std::string& path) {
      return arrivals_.contains(path) ? arrivals_.at(path) : Time::max();
    };
  }

  static plan::Plan plan_of(const std::vector<BatchSpec>& jobs, const std::string& name = "") {
    Project project("UTC", name);
    for (const BatchSpec& job : jobs) {
      project.add(job);
    }

    plan::Plan plan = project.plan();
    plan.deadlines = {{"report_*", 4 * time::seconds_per_hour}};
    return plan;
  }

  static plan::Plan chain(std::vector<scheduler::testing::Dated> needs_of_load = {}) {
    return plan_of(
        {{"load", std::move(needs_of_load)}, {"sum", {{"load"}}}, {"report", {{"sum"}}}});
  }

  void begin(plan::Plan plan, std::size_t slots = 4) {
    site_.follow(std::move(plan));
    site_.start_worker({{"default", slots}});
  }

  void forecast_at(Time time, const Request& request = {}) {
    site_.run_until(time);
    forecast_ = site_.forecast(request);
  }

  RunIndex index_of(const std::string& id) const {
    const auto run = std::ranges::find(forecast_.runs, id, &ExpectedRun::id);
    return static_cast<RunIndex>(run - forecast_.runs.begin());
  }

  const ExpectedRun& run(const std::string& job, const std::string& date = "2027-01-05") const {
    return forecast_.runs.at(index_of(job + "_" + date));
  }

  std::string job_at(std::optional<RunIndex> index) const {
    return index ? forecast_.runs.at(*index).job : "";
  }

  std::vector<std::string> path_of(const std::string& job) const {
    std::vector<std::string> jobs;
    for (const RunIndex index : forecast_.critical_path(index_of(job + "_2027-01-05"))) {
      jobs.push_back(job_at(index));
    }
    return jobs;
  }

  std::vector<std::string> asked_for() const {
    std::vector<std::string> ids;
    for (const ExpectedRun& expected : forecast_.runs) {
      if (expected.is_asked_for) {
        ids.push_back(expected.id);
      }
    }
    return ids;
  }

  const Time midnight_ = time_of("2027-01-06T00:00Z");
  Site site_{midnight_ - 24h};
  Forecast forecast_;

  std::map<std::string, Duration> durations_;
  std::map<std::string, Time> arrivals_{{"s3://feed_2027-01-04", midnight_ - 24h + 30min}};
  std::set<std::string> failing_;
};

TEST_F(Forecasts, RunsThatAreNotRegisteredYetStartWhenTheyAreDue) {
  begin(chain());
  forecast_at(midnight_ - 6h);

  EXPECT_THAT(asked_for(), ElementsAre("load_2027-01-05", "sum_2027-01-05", "report_2027-01-05"));
  EXPECT_EQ(run("load").state, std::nullopt);
  EXPECT_EQ(run("load").wait.kind, Wait::Kind::DueTime);
  EXPECT_EQ(run("report").finish, midnight_ + 3h);
  EXPECT_EQ(run("report").deadline, midnight_ + 4h);
  EXPECT_EQ(run("report").is_late, false);
  EXPECT_THAT(path_of("report"), ElementsAre("report", "sum", "load"));
  EXPECT_EQ(forecast_.slots, 4U);
}

TEST_F(Forecasts, NothingIsWritten) {
  begin(chain());
  site_.run_until(midnight_ + 30min);
  const auto snapshot = [&] {
    return std::tuple(site_.store().last_revision(), site_.store().edition(),
                      site_.store().timings().all(), site_.store().projects());
  };

  const auto before = snapshot();
  EXPECT_THAT(site_.forecast().runs, ::testing::SizeIs(6));
  EXPECT_EQ(snapshot(), before);
}

TEST_F(Forecasts, WithNoHistoryNoTimeIsGiven) {
  site_.follow(chain());
  forecast_at(site_.now());

  EXPECT_FALSE(forecast_.has_history);
  for (const ExpectedRun& expected : forecast_.runs) {
    EXPECT_EQ(expected.outlook, Outlook::Untimed);
    EXPECT_EQ(expected.start, std::nullopt);
    EXPECT_EQ(expected.finish, std::nullopt);
  }
  EXPECT_EQ(run("report", "2027-01-04").is_late, std::nullopt);

  forecast_at(site_.now() + 5h);
  EXPECT_EQ(run("report", "2027-01-04").is_late, true);
}

TEST_F(Forecasts, WhatFollowsANewJobRestsOnIt) {
  begin(chain());
  site_.run_until(midnight_ - 6h);
  site_.follow(plan_of({{"new"}, {"load", {{"new"}}}, {"sum"}, {"report", {{"load"}, {"sum"}}}}));
  forecast_at(site_.now());

  EXPECT_EQ(run("new").finish, std::nullopt);
  EXPECT_EQ(run("sum").rests_on, std::nullopt);
  EXPECT_EQ(job_at(run("report").rests_on), "new");
  EXPECT_EQ(run("report").finish, midnight_ + 2h);
  EXPECT_EQ(run("report").is_late, std::nullopt);
}

TEST_F(Forecasts, ARunningRunHasItsTimeLeftEvenPastItsUsualDuration) {
  durations_["load_2027-01-05"] = 10h;
  begin(chain());

  forecast_at(midnight_ + 20min);
  EXPECT_EQ(run("load").start, midnight_);
  EXPECT_EQ(run("load").finish, midnight_ + 1h);
  EXPECT_FALSE(run("load").is_overdue);

  forecast_at(midnight_ + 110min);
  EXPECT_TRUE(run("load").is_overdue);
  EXPECT_GT(run("load").finish, midnight_ + 2h);
  EXPECT_EQ(run("report").is_late, true);
  EXPECT_EQ(job_at(run("report").origin), "load");
}

TEST_F(Forecasts, ARunWhoseRuntimeHasDiedIsRepeated) {
  begin(chain());
  site_.run_until(midnight_ + 50min);
  site_.kill_worker();
  forecast_at(site_.now());

  EXPECT_EQ(run("load").finish, midnight_ + 110min);
  EXPECT_TRUE(run("load").is_repeated);
  EXPECT_THAT(forecast_.unserved_projects, ::testing::SizeIs(1));
}

TEST_F(Forecasts, AFailureHoldsUpWhatFollowsItOnLaterDatesToo) {
  failing_ = {"load_2027-01-05"};
  begin(plan_of({{"load"}, {"sum", {{"load"}, {"sum", -1}}}, {"report", {{"sum"}}}}));
  forecast_at(midnight_ + 2h);

  EXPECT_EQ(run("load").last_state, store::State::Failed);
  EXPECT_EQ(run("report").finish, std::nullopt);
  EXPECT_EQ(run("report").is_late, true);
  EXPECT_EQ(run("report", "2027-01-06").cause, index_of("load_2027-01-05"));
  EXPECT_EQ(run("load", "2027-01-06").finish, midnight_ + 25h);

  const std::vector<Trouble> troubles = troubles_of(forecast_, site_.now());
  ASSERT_EQ(troubles.size(), 1U);
  EXPECT_EQ(troubles[0].runs.size(), 5U);
  EXPECT_EQ(troubles[0].runs[0], index_of("report_2027-01-05"));
}

TEST_F(Forecasts, PausedAndSuspendedRunsNeverFinish) {
  begin(plan_of({{"load"},
                 {"report", {{"load"}}},
                 {.name = "held", .state = plan::Batch::State::Suspend},
                 {"sum", {{"held"}}}}));
  site_.run_until(midnight_ - 6h);

  site_.change([](store::Store& store) {
    store::JobRecord job = store.jobs().front();
    job.is_paused = true;
    store.put_jobs({&job, 1});
  });
  forecast_at(site_.now());

  EXPECT_EQ(run("load").wait.kind, Wait::Kind::Resumption);
  EXPECT_EQ(job_at(run("report").cause), "load");
  EXPECT_EQ(run("held").last_state, store::State::Suspended);
  EXPECT_EQ(job_at(run("sum").cause), "held");

  // One pause holds the runs of all dates, so they are one trouble.
  forecast_at(midnight_ + 1h);
  EXPECT_THAT(troubles_of(forecast_, midnight_ + 1h),
              ::testing::Contains(::testing::Field(
                  &Trouble::runs, ::testing::IsSupersetOf({index_of("report_2027-01-05"),
                                                           index_of("report_2027-01-06")}))));
}

TEST_F(Forecasts, ACycleIsItsOwnCause) {
  begin(plan_of({{"report", {{"one"}}}, {"one", {{"two"}}}, {"two", {{"one"}}}}));
  forecast_at(midnight_);

  EXPECT_THAT(path_of("report"), ElementsAre("report", "one"));
  EXPECT_THAT(path_of("two"), ElementsAre("two", "one"));
}

TEST_F(Forecasts, DataComesWhenItUsuallyDoesAndNotAtOnceWhenItIsLate) {
  begin(chain({{"s3://feed"}}));

  forecast_at(midnight_ - 1h);
  EXPECT_EQ(run("load").start, midnight_ + 30min);
  EXPECT_EQ(run("load").wait.kind, Wait::Kind::Data);
  EXPECT_EQ(run("load").wait.name, "s3://feed_2027-01-05");

  forecast_at(midnight_ + 55min);
  EXPECT_GE(run("load").start, site_.now() + 10min);
  EXPECT_TRUE(run("load").is_overdue);
  EXPECT_EQ(run("report").is_late, true);
}

TEST_F(Forecasts, DataThatHasComeEarlyIsNotWaitedFor) {
  arrivals_["s3://feed_2027-01-05"] = midnight_;
  durations_["other_2027-01-05"] = durations_["other_2027-01-04"] = 10min;
  begin(plan_of({{"other"}, {"load", {{"s3://feed"}}}}), 1);
  forecast_at(midnight_ + 5min);

  EXPECT_EQ(run("load").start, midnight_ + 10min);
}

TEST_F(Forecasts, MissingDataThatHasNeverComeGivesNoTimes) {
  begin(chain());
  site_.run_until(midnight_ - 6h);
  site_.follow(chain({{"s3://feed"}}));

  forecast_at(site_.now());
  EXPECT_EQ(run("load").doubt, Doubt::Arrival);
  EXPECT_EQ(job_at(run("report").rests_on), "load");

  forecast_at(midnight_ + 10min);
  EXPECT_EQ(run("load").doubt, Doubt::MissingData);
  EXPECT_EQ(run("report").finish, std::nullopt);
  EXPECT_EQ(run("report").is_late, std::nullopt);

  forecast_at(midnight_ + 70min);
  EXPECT_EQ(run("report").is_late, true);
}

TEST_F(Forecasts, AnAwaitedProductIsMissingUntilItIsProvided) {
  begin(chain());
  site_.run_until(midnight_ - 6h);

  plan::Plan plan = chain({{"export"}});
  plan.awaited_products = {"export_*"};
  site_.follow(plan);
  forecast_at(site_.now());
  EXPECT_EQ(run("load").wait.name, "export_2027-01-05");
  EXPECT_EQ(run("report").finish, std::nullopt);

  site_.change([&](store::Store& store) {
    store.provisions().add(store.projects().at(0).id, "export_2027-01-05", site_.now());
  });
  forecast_at(site_.now());
  EXPECT_EQ(run("report").finish, midnight_ + 3h);
}

TEST_F(Forecasts, ARunGivesUpIfItsDataIsExpectedAfterItsWaitLimit) {
  plan::Plan plan = chain({{"s3://feed"}});
  plan.wait_limits = {{"load_*", time::seconds_per_hour}};
  begin(plan);

  forecast_at(midnight_ + 10min);
  EXPECT_FALSE(run("load").gives_up);

  forecast_at(midnight_ + 55min);
  EXPECT_TRUE(run("load").gives_up);
  EXPECT_EQ(job_at(run("report").cause), "load");
}

TEST_F(Forecasts, RunsQueueForSlotsByPriorityUnlessMoreAreGiven) {
  begin(plan_of({{"load"}, {"report", {{"load"}}, {}, 2}, {"sum", {{"load"}}}}), 1);

  forecast_at(midnight_ + 30min);
  EXPECT_EQ(run("report").start, midnight_ + 2h);
  EXPECT_EQ(run("report").wait.kind, Wait::Kind::Slot);
  EXPECT_EQ(run("report").queueing.value_or(Queueing()).since, midnight_ + 1h);
  EXPECT_THAT(path_of("report"), ElementsAre("report", "load"));

  forecast_at(site_.now(), {.slots = 2});
  EXPECT_EQ(run("report").start, midnight_ + 1h);
}

TEST_F(Forecasts, ARunningRunKeepsItsPlaceInAPool) {
  plan::Plan plan = plan_of({{"load_a"}, {"load_b"}, {"sum"}});
  plan.pools = {{"db", 1, {"load_*"}}};
  begin(plan);
  forecast_at(midnight_ + 30min);

  EXPECT_EQ(run("load_b").start, midnight_ + 1h);
  EXPECT_EQ(run("load_b").wait.kind, Wait::Kind::Pool);
  EXPECT_EQ(run("load_b").wait.name, "db");
  EXPECT_EQ(run("sum").finish, midnight_ + 1h);
}

TEST_F(Forecasts, ActionsWaitForTheirCoordinator) {
  durations_ = {{"hourly@1", 90min}, {"hourly@2", 90min}};
  Project project;
  begin(project.add(CoordinatorSpec{.name = "hourly", .start = "2027-01-05T00:00Z"}).plan());
  forecast_at(midnight_ - 24h + 100min);

  const ExpectedRun& third = forecast_.runs.at(index_of("hourly@3"));
  EXPECT_EQ(third.start, midnight_ - 24h + 3h);
  EXPECT_EQ(third.wait.kind, Wait::Kind::Coordinator);
}

TEST_F(Forecasts, TheTicksOfEachProjectHaveTheirOwnSlots) {
  site_.follow(plan_of({{"a1"}, {"a2"}}, "a"), "/a.plan");
  site_.follow(plan_of({{"b1"}, {"b2"}, {"b3", {{"a2"}}}}, "b"), "/b.plan");
  site_.start_worker({{"default", 4}});
  site_.run_until(midnight_ - 6h);
  site_.kill_worker();

  site_.change([&](store::Store& store) {
    const std::vector<store::ProjectRecord> projects = store.projects();
    store.runtimes().set({{{.project = projects.at(0).id, .slots = 1, .seen = site_.now()},
                           {.project = projects.at(1).id, .slots = 3, .seen = site_.now()}}});
  });
  forecast_at(site_.now());

  EXPECT_EQ(run("a2").finish, midnight_ + 2h);
  EXPECT_EQ(run("b2").finish, midnight_ + 1h);
  EXPECT_THAT(path_of("b3"), ElementsAre("b3", "a2"));
  EXPECT_THAT(forecast_.unserved_projects, IsEmpty());
}

TEST_F(Forecasts, ARunWaitsForAProducerThatFallsDueAfterTheDates) {
  begin(plan_of({{"rates"}, {"sum", {{"rates", 3}}}}));
  site_.change([](store::Store& store) { store.timings().add_duration("sum", 1h); });

  const time::Day date = day_of("2027-01-05");
  forecast_at(midnight_ + 2h, {.dates = {{date, date}}});

  EXPECT_THAT(asked_for(), UnorderedElementsAre("rates_2027-01-05", "sum_2027-01-05"));
  EXPECT_EQ(run("rates").outlook, Outlook::Ended);
  EXPECT_EQ(run("sum").finish, midnight_ + 3 * 24h + 2h);
}

TEST_F(Forecasts, ABackfillCanBeLeftOutButForWhatIsNeeded) {
  begin(plan_of({{"load"}, {"sum", {{"load"}, {"sum", -1}}}, {"report", {{"sum"}}}}));
  site_.run_until(midnight_ + 12h);
  site_.kill_worker();

  site_.change([&](store::Store& store) {
    for (const char* id : {"sum_2027-01-04", "report_2027-01-04", "sum_2027-01-05"}) {
      const Record record = store.find(id, store::all_dates).value();
      store.update(record.row, record.progress,
                   store::restarted(record.progress, {site_.now(), /*gives_way=*/true}));
    }
  });
  forecast_at(site_.now(), {.leaves_out_backfills = true});

  EXPECT_THAT(asked_for(), ::testing::Not(::testing::Contains("report_2027-01-04")));
  EXPECT_THAT(path_of("sum"), ElementsAre("sum", "sum"));
  EXPECT_EQ(run("sum").finish, site_.now() + 2h);
}

TEST_F(Forecasts, ARunThatWasDeletedIsNotExpectedBack) {
  failing_ = {"load_2027-01-05"};
  begin(chain());
  site_.run_until(midnight_ + 2h);

  site_.change([](store::Store& store) {
    store.remove(store.find("load_2027-01-05", store::all_dates).value());
  });
  forecast_at(site_.now());

  EXPECT_EQ(run("load").wait.kind, Wait::Kind::Registration);
  EXPECT_EQ(job_at(run("report").cause), "load");
}

TEST_F(Forecasts, OnASlowNightTheRestIsExpectedToBeSlowToo) {
  std::vector<BatchSpec> jobs{{"sum"}, {"report", {{"sum"}}}};
  for (int number = 0; number < 10; ++number) {
    const std::string name = "load" + std::to_string(number);
    jobs[0].needs.push_back({name});
    jobs[1].needs.push_back({name});
    jobs.push_back({name});
    durations_[name + "_2027-01-05"] = 2h;
  }

  begin(plan_of(jobs), 10);
  site_.run_until(midnight_ - 6h);
  site_.change([&](store::Store& store) {
    for (const BatchSpec& job : jobs) {
      store.timings().add_duration(job.name, 1h);
    }
  });
  forecast_at(midnight_ + 130min);

  EXPECT_EQ(forecast_.pace, 2);
  EXPECT_EQ(run("report").finish, midnight_ + 6h);
  EXPECT_EQ(run("report", "2027-01-06").finish, midnight_ + 27h);
}

}  // namespace
}  // namespace pwc::forecast::testing
