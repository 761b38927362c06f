// Real schedulers run fake jobs on a virtual clock, and monitors search the store after them.

#include "runtime/alerts/monitor.h"

#include <gmock/gmock.h>

#include "runtime/support/json.h"
#include "tests/runtime/scheduler/world.h"

namespace pwc::alerts {
namespace {

using scheduler::testing::BatchSpec;
using scheduler::testing::CoordinatorSpec;
using scheduler::testing::Ids;
using store::State;
using support::Json;
using Jobs = scheduler::testing::Project;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::int64_t hour = time::seconds_per_hour;

// A run of the 5th is due at midnight, so a report must have succeeded by 06:00 on the 6th.
plan::Plan settings(bool has_alerts = true) {
  plan::Plan plan;
  plan.deadlines = {{"report*", 6 * hour}};
  if (has_alerts) {
    plan.alerts.mail = {"ops@example.org"};
  }
  return plan;
}

void add_chain(Jobs& jobs) {
  jobs.add(BatchSpec{.name = "load"})
      .add(BatchSpec{.name = "join", .needs = {{"load"}}})
      .add(BatchSpec{.name = "report", .needs = {{"join"}}});
}

class MonitorTest : public ::testing::Test {
 protected:
  // Each result has the event and the run of each new alert.
  Ids tick(const Jobs& jobs, const std::string& now, const std::string& since = "") {
    tick_and_die(jobs, now, since);
    return search();
  }

  void tick_and_die(const Jobs& jobs, const std::string& now, const std::string& since = "") {
    world_.set_time(now);
    scheduler::testing::Runtime runtime(world_, jobs);
    runtime.begin_tick(since, 50);

    scheduler::PlanCatalog catalog(*store_);
    new_monitor().begin(catalog, world_.time);
    runtime.proceed();
  }

  Ids search() {
    Monitor monitor = new_monitor();
    return search(monitor);
  }

  Ids search(Monitor& monitor) {
    scheduler::PlanCatalog catalog(*store_);
    monitor.search(catalog, world_.time, /*is_leaving=*/true);

    Ids raised;
    const std::vector<store::AlertRecord> all = store_->outbox().latest_alerts(1000);
    for (const store::AlertRecord& alert : all) {
      if (alert.number > last_.number) {
        raised.push_back(std::string(store::name_of(alert.kind)) + " " + alert.run);
        last_ = alert;
      }
    }
    return raised;
  }

  Monitor new_monitor() {
    return {*store_, {}, [this](std::span<const store::EventRecord> news) {
              for (const store::EventRecord& event : news) {
                said_.push_back(event.id);
              }
            }};
  }

  template <class Change>
  void change(const std::string& id, Change change) {
    const store::Record record = world_.record(id);
    store::Progress progress = record.progress;
    change(progress);

    store::Transaction transaction(*store_);
    store_->update(record.row, record.progress, progress);
    transaction.commit();
  }

  Json last(const char* member) const { return Json::parse(last_.json).at(member); }

  scheduler::testing::World world_;
  std::unique_ptr<store::Store> store_ = world_.open_store();
  store::AlertRecord last_;
  Ids said_;
};

TEST_F(MonitorTest, TellsOfAFailureOnceWithTheReportsThatItHoldsUp) {
  Jobs jobs(settings());
  add_chain(jobs);
  jobs.add(BatchSpec{.name = "side", .needs = {{"load"}}})
      .add(BatchSpec{.name = "report_at_5", .needs = {{"join"}}, .start_after = 29 * hour})
      .add(BatchSpec{.name = "report_apart"});
  world_.failures["load_2027-01-05"] = 2;

  EXPECT_THAT(tick(jobs, "2027-01-06T00:00Z"), ElementsAre("failed load_2027-01-05"));
  EXPECT_EQ(last_.text, R"(load_2027-01-05 failed, holding up report_2027-01-05 and 1 more

What happened:
  load_2027-01-05 failed: exited

Holds up 4 runs, with these reports:
  report_2027-01-05
  report_at_5_2027-01-05

Next:
  pwc-run why load_2027-01-05
)");
  EXPECT_THAT(tick(jobs, "2027-01-06T00:30Z"), IsEmpty());

  world_.rerun("load_2027-01-05");
  EXPECT_THAT(tick(jobs, "2027-01-06T00:31Z"), ElementsAre("failed load_2027-01-05"));
}

TEST_F(MonitorTest, TakesTheEndsOfTheChainsForReportsWhereNoRunHasADeadline) {
  Jobs jobs(settings());
  jobs.add(BatchSpec{.name = "load"})
      .add(BatchSpec{.name = "join", .needs = {{"load"}}})
      .add(BatchSpec{.name = "export", .needs = {{"join"}}});
  world_.failures["load_2027-01-05"] = 1;

  tick(jobs, "2027-01-06T00:00Z");
  EXPECT_EQ(last("holds_up"), Json::array({"export_2027-01-05"}));
}

TEST_F(MonitorTest, WaitsForTheLastRetry) {
  Jobs jobs(settings());
  jobs.add(BatchSpec{.name = "load",
                     .hooks = {{plan::Hook::Kind::Retrial, {{"count", "2"}, {"interval", "60"}}}}});
  world_.failures["load_2027-01-05"] = 2;

  EXPECT_THAT(tick(jobs, "2027-01-06T00:00Z"), IsEmpty());
  EXPECT_THAT(tick(jobs, "2027-01-06T00:05Z"), ElementsAre("failed load_2027-01-05"));
}

TEST_F(MonitorTest, SaysNothingOfWhatAnOperatorStoppedOrMarked) {
  Jobs jobs(settings());
  jobs.add(BatchSpec{.name = "stopped"}).add(BatchSpec{.name = "marked"});
  tick(jobs, "2027-01-06T00:00Z");

  change("stopped_2027-01-05", [](store::Progress& run) {
    run.state = State::Failed;
    run.is_stopping = true;
  });
  change("marked_2027-01-05", [](store::Progress& run) {
    run.state = State::TimedOut;
    run.is_marked = true;
  });
  EXPECT_THAT(search(), IsEmpty());
}

TEST_F(MonitorTest, FindsAFailureWhoseRuntimeWasKilledDaysAgo) {
  Jobs jobs(settings());
  jobs.add(BatchSpec{.name = "load"});
  world_.failures["load_2027-01-05"] = 1;

  tick_and_die(jobs, "2027-01-06T00:00Z");
  EXPECT_THAT(tick(jobs, "2027-01-11T00:00Z"), ElementsAre("failed load_2027-01-05"));
}

TEST_F(MonitorTest, TellsOfAFailureThatWasSetBackBeforeTheSearch) {
  Jobs jobs(settings());
  jobs.add(BatchSpec{.name = "load"});
  world_.failures["load_2027-01-05"] = 1;
  tick_and_die(jobs, "2027-01-06T00:00Z");

  Monitor monitor = new_monitor();
  monitor.note_failure(world_.record("load_2027-01-05"));
  world_.rerun("load_2027-01-05");
  EXPECT_THAT(search(monitor), ElementsAre("failed load_2027-01-05"));
}

TEST_F(MonitorTest, GathersTheRunsThatAreLateForOneCause) {
  plan::Plan plan = settings();
  plan.deadlines = {{"report*", 6 * hour}, {"report7_*", 5 * hour}, {"later*", 6 * hour + 600}};
  Jobs jobs(plan);
  jobs.add(BatchSpec{.name = "load"}).add(BatchSpec{.name = "later", .needs = {{"load"}}});
  for (int number = 0; number < 30; ++number) {
    jobs.add(BatchSpec{.name = "report" + std::to_string(number), .needs = {{"load"}}});
  }
  world_.failures["load_2027-01-05"] = 1;

  EXPECT_THAT(tick(jobs, "2027-01-06T00:00Z"), ElementsAre("failed load_2027-01-05"));
  EXPECT_THAT(tick(jobs, "2027-01-06T04:59Z"), IsEmpty());

  EXPECT_THAT(tick(jobs, "2027-01-06T06:01Z"), ElementsAre("late report7_2027-01-05"));
  EXPECT_EQ(last("run_count"), 30);
  EXPECT_EQ(last("cause"), "load_2027-01-05");
  EXPECT_EQ(last("deadline"), "2027-01-06T05:00:00Z");
  EXPECT_EQ(last("holds_up"), Json::array({"later_2027-01-05"}));

  EXPECT_THAT(tick(jobs, "2027-01-06T06:15Z"), IsEmpty());
  EXPECT_EQ(said_.size(), 31) << "the runtime's own output does not wait";
  EXPECT_THAT(tick(jobs, "2027-01-06T07:02Z"), ElementsAre("late later_2027-01-05"));
  EXPECT_THAT(tick(jobs, "2027-01-06T12:00Z"), IsEmpty());
}

TEST_F(MonitorTest, NamesTheCauseThatMostNeedsSomebody) {
  Jobs jobs(settings());
  jobs.add(BatchSpec{.name = "held", .state = plan::Batch::State::Suspend})
      .add(BatchSpec{.name = "load"})
      .add(BatchSpec{.name = "report_a", .needs = {{"held"}, {"load"}}})
      .add(BatchSpec{.name = "report_b", .needs = {{"held"}}})
      .add(BatchSpec{.name = "report_c", .needs = {{"typo"}}})
      .add(BatchSpec{.name = "report_d", .needs = {{"report_e"}}})
      .add(BatchSpec{.name = "report_e", .needs = {{"report_d"}}});
  world_.failures["load_2027-01-05"] = 1;
  tick(jobs, "2027-01-06T07:00Z");

  Ids causes;
  for (const store::AlertRecord& alert : store_->outbox().latest_alerts(10)) {
    causes.push_back(Json::parse(alert.json).at("cause_detail"));
  }
  EXPECT_THAT(causes, ::testing::UnorderedElementsAre(
                          "load_2027-01-05 failed: exited", "load_2027-01-05 failed: exited",
                          "held_2027-01-05 is suspended: its source says `suspend`",
                          "report_c_2027-01-05 needs `typo_2027-01-05`, which nothing makes",
                          HasSubstr("has yet to be started")));
}

TEST_F(MonitorTest, NamesACauseInTheSummaryWhereThereAreSeveral) {
  Jobs jobs(settings());
  jobs.add(BatchSpec{.name = "held", .state = plan::Batch::State::Suspend})
      .add(BatchSpec{.name = "report", .needs = {{"held"}}});
  tick(jobs, "2027-01-06T00:00Z");

  tick(jobs, "2027-01-07T07:00Z");
  EXPECT_EQ(last_.summary,
            "report_2027-01-05 and 1 more are late: held_2027-01-05 is suspended: its source says "
            "`suspend` (and 1 more)");
}

TEST_F(MonitorTest, GathersTheRunsThatTimeOutForOneCause) {
  Jobs jobs(settings());
  for (const char* name : {"a", "b", "c"}) {
    jobs.add(CoordinatorSpec{.name = name,
                             .actions = 1,
                             .controls = {.timeout = 10},
                             .inputs = {"feed"},
                             .output = name});
  }
  jobs.add(
      CoordinatorSpec{.name = "d", .actions = 1, .controls = {.timeout = 10}, .inputs = {"a"}});

  EXPECT_THAT(tick(jobs, "2027-01-01T00:00Z"), IsEmpty());
  EXPECT_THAT(tick(jobs, "2027-01-01T00:20Z"), ElementsAre(HasSubstr("timedout")));
  EXPECT_EQ(last("run_count"), 4);
  EXPECT_THAT(last_.text, HasSubstr("/feed/0/_SUCCESS"));
}

TEST_F(MonitorTest, TellsOnlyOfTodaysReportsAfterAnOutage) {
  Jobs jobs(settings());
  add_chain(jobs);
  jobs.add(BatchSpec{.name = "report_apart"});

  EXPECT_THAT(tick(jobs, "2027-01-06T00:00Z"), IsEmpty());
  EXPECT_THAT(tick(jobs, "2027-01-20T09:00Z"), ElementsAre(HasSubstr("late")));
  EXPECT_THAT(said_,
              ::testing::UnorderedElementsAre("report_2027-01-19", "report_apart_2027-01-19"));
  EXPECT_EQ(world_.state("report_2027-01-19"), State::Succeeded);
}

TEST_F(MonitorTest, TellsOfAJobThatFailsOnManyOldDatesInOneAlert) {
  Jobs jobs(settings());
  add_chain(jobs);
  for (int day = 10; day <= 29; ++day) {
    world_.failures["load_2027-01-" + std::to_string(day)] = 1;
  }

  EXPECT_THAT(tick(jobs, "2027-02-10T00:00Z", "2027-01-10"),
              ElementsAre("failed load_2027-01-10", "late report_2027-02-08"));
  EXPECT_THAT(store_->outbox().latest_alerts(2).front().summary, HasSubstr("and 19 more failed"));
  EXPECT_THAT(said_, ElementsAre("report_2027-02-08"));
}

TEST_F(MonitorTest, DoesNotCallARunLateThatIsRunAgainAfterItsDeadline) {
  Jobs jobs(settings());
  add_chain(jobs);
  tick(jobs, "2027-01-06T00:00Z");

  world_.set_time("2027-01-06T15:00Z");
  world_.rerun("report_2027-01-05");
  EXPECT_THAT(tick(jobs, "2027-01-06T15:01Z"), IsEmpty());
}

TEST_F(MonitorTest, OnlySaysThatARunIsLateUntilAlertsAreTurnedOn) {
  Jobs before(settings(/*has_alerts=*/false));
  Jobs after(settings());
  for (Jobs* jobs : {&before, &after}) {
    add_chain(*jobs);
    jobs->add(BatchSpec{.name = "other"});
  }
  for (const char* id : {"load_2027-01-05", "load_2027-01-08", "other_2027-01-08"}) {
    world_.failures[id] = 1;
  }

  for (const char* now : {"2027-01-06T07:00Z", "2027-01-06T08:00Z", "2027-01-09T00:00Z"}) {
    EXPECT_THAT(tick(before, now), IsEmpty());
  }
  EXPECT_EQ(std::ranges::count(said_, "report_2027-01-05"), 1);

  EXPECT_THAT(tick(after, "2027-01-09T01:00Z"), ElementsAre(HasSubstr("failed")));
  EXPECT_EQ(last("run_count"), 2) << "only the last day's failures are told";
}

TEST_F(MonitorTest, WarnsOnceOfWhatWillBeLateButNotBehindAFailure) {
  Jobs jobs(settings());
  add_chain(jobs);
  jobs.add(BatchSpec{.name = "held", .state = plan::Batch::State::Suspend})
      .add(BatchSpec{.name = "report_a", .needs = {{"held"}}})
      .add(BatchSpec{.name = "report_b", .needs = {{"held"}}});
  world_.failures["load_2027-01-05"] = 1;

  EXPECT_THAT(tick(jobs, "2027-01-06T00:00Z"),
              ElementsAre("failed load_2027-01-05", "will-be-late report_a_2027-01-05"));
  EXPECT_EQ(last("runs"), Json::array({"report_a_2027-01-05", "report_b_2027-01-05"}));
  EXPECT_EQ(last("cause_detail"), "held_2027-01-05 is suspended: its source says `suspend`");
  EXPECT_THAT(tick(jobs, "2027-01-06T03:00Z"), IsEmpty());
}

TEST_F(MonitorTest, WarnsOfWhatIsBehindARunThatAnOperatorStopped) {
  Jobs jobs(settings());
  add_chain(jobs);
  world_.failures["load_2027-01-05"] = 1;
  tick_and_die(jobs, "2027-01-06T00:00Z");

  change("load_2027-01-05", [](store::Progress& run) { run.is_stopping = true; });
  EXPECT_THAT(search(), ElementsAre("will-be-late report_2027-01-05"));
}

TEST_F(MonitorTest, NamesTheFullPoolThatKeepsALateRunOut) {
  plan::Plan plan = settings();
  plan.pools = {{"db", 1, {"*"}}};
  Jobs jobs(plan);
  jobs.add(BatchSpec{.name = "hog"}).add(BatchSpec{.name = "report"});
  world_.job_duration = std::chrono::hours(9);
  world_.set_time("2027-01-06T00:00Z");

  scheduler::testing::Runtime runtime(world_, jobs);
  runtime.begin_tick("", 2);
  runtime.step();
  world_.set_time("2027-01-06T06:01Z");

  EXPECT_THAT(search(), ElementsAre("late report_2027-01-05"));
  EXPECT_THAT(last_.summary, HasSubstr("the pool `db` of 1, held by hog_2027-01-05"));
}

TEST_F(MonitorTest, ForecastsSeldomAndOnlyWhileADeadlineIsAhead) {
  Jobs jobs(settings());
  add_chain(jobs);
  world_.failures["load_2027-01-05"] = 1;
  const auto forecast_of_tick = [&](const std::string& now) {
    tick(jobs, now);
    return store_->outbox().watches().at(0).last_forecast == world_.time;
  };

  EXPECT_TRUE(forecast_of_tick("2027-01-06T00:00Z"));
  EXPECT_FALSE(forecast_of_tick("2027-01-06T00:04Z"));
  EXPECT_TRUE(forecast_of_tick("2027-01-06T00:06Z"));

  world_.rerun("load_2027-01-05");
  EXPECT_FALSE(forecast_of_tick("2027-01-06T00:20Z"));
}

TEST_F(MonitorTest, WritesNothingWhileNothingHappens) {
  Jobs jobs(settings());
  add_chain(jobs);
  world_.failures["load_2027-01-05"] = 1;
  tick(jobs, "2027-01-06T07:00Z");

  const std::vector<store::WatchRecord> watches = store_->outbox().watches();
  tick(jobs, "2027-01-06T19:00Z");
  EXPECT_EQ(store_->outbox().watches(), watches);
}

}  // namespace
}  // namespace pwc::alerts
