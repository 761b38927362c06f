#include "runtime/operations/plan_follower.h"
#include "runtime/operations/run.h"
#include "runtime/operations/tick.h"
#include "runtime/operations/worker.h"
#include "runtime/scheduler/refusal.h"
#include "tests/runtime/operations/fixture.h"

namespace pwc::operations::testing {
namespace {

struct Recorder final : Observer {
  void registered(const scheduler::Registration& registration) override {
    notices.insert(notices.end(), registration.notices.begin(), registration.notices.end());
  }

  void assumed(const Assumptions& assumptions) override {
    for (const AssumedProduct& assumed : assumptions.listed) {
      assumed_products.push_back(assumed.product);
    }
  }

  void changed(const store::Record& record, State /*previous*/,
               const process::JobFiles& /*files*/) override {
    if (record.progress.state == State::Succeeded) {
      succeeded.push_back(record.id);
    }
  }

  void tick_failed(FailedTick tick, const std::exception& /*error*/) override {
    failed_ticks.push_back(tick);
  }

  void plan_expired(time::Day last_date) override { expiries.push_back(last_date); }

  std::vector<scheduler::Notice> notices;
  std::vector<std::string> assumed_products;
  Ids succeeded;
  std::vector<FailedTick> failed_ticks;
  std::vector<time::Day> expiries;
};

class Running : public OnStore {
 protected:
  TickResult tick_at(const Project& project, const std::string& now) {
    return tick(context_, {.plan = {write_plan(project)}, .now = now}, recorder_);
  }

  static store::Time at(const std::string& time) {
    return store::to_time(scheduler::testing::instant_of(time));
  }

  Recorder recorder_;
};

TEST_F(Running, ARegistrationCountsNewAndKnownRuns) {
  register_runs(context_, select(chain_, "2027-01-01", "load"), {});

  const scheduler::Registration done = register_runs(context_, select(chain_, "2027-01-01"), {});
  EXPECT_EQ(done.added, 2U);
  EXPECT_EQ(done.known, 1U);
}

TEST_F(Running, ARunTellsItsObserverAndGivesWhatStillWaits) {
  Project project;
  project.add(BatchSpec{"total", {{"total", -1}}}).add(BatchSpec{"stuck", {{"nothing"}}});

  const RunResult result =
      run(context_, {.selection = select(project, "2027-01-01,2027-01-02")}, recorder_);
  EXPECT_THAT(recorder_.assumed_products, ElementsAre("total_2026-12-31"));
  EXPECT_THAT(recorder_.succeeded, ElementsAre("total_2027-01-01", "total_2027-01-02"));
  EXPECT_EQ(result.tally[State::Waiting], 2);
  EXPECT_EQ(result.waits.first_run, "stuck_2027-01-01");
}

TEST_F(Running, ATickRunsWhatIsDueAndNoticesADeploy) {
  EXPECT_EQ(tick_at(chain_, "2027-01-02T01:00Z").run.tally[State::Succeeded], 3);
  EXPECT_THAT(recorder_.notices, IsEmpty());

  EXPECT_EQ(tick_at(Project().add(BatchSpec{"load"}), "2027-01-02T02:00Z").run.tally.total(), 0);
  ASSERT_EQ(recorder_.notices.size(), 1U);
  EXPECT_EQ(recorder_.notices[0].kind, scheduler::Notice::Kind::JobsRetired);
  EXPECT_THAT(recorder_.notices[0].jobs, ElementsAre("sum", "report"));
}

TEST_F(Running, ATickRefusesAWrongTime) {
  tick_at(chain_, "2027-01-05T01:00Z");

  EXPECT_EQ(error_of([&] { tick_at(chain_, "noon"); }), Error::Kind::BadTime);
  EXPECT_EQ(error_of([&] {
              tick(context_, {{write_plan(chain_), "yesterday"}}, recorder_);
            }),
            Error::Kind::BadSince);
  EXPECT_EQ(error_of<scheduler::Refusal>([&] { tick_at(chain_, "2027-01-03T01:00Z"); }),
            scheduler::Refusal::Kind::ClockBehind);
}

TEST_F(Running, AWorkerRunsWhatIsRegistered) {
  register_runs(context_, select(chain_, "2027-01-01"), {});

  EXPECT_FALSE(work(context_, {.until_idle = true}, recorder_).saw_trouble);
  EXPECT_THAT(recorder_.succeeded,
              ElementsAre("load_2027-01-01", "sum_2027-01-01", "report_2027-01-01"));
}

TEST_F(Running, AFollowerReportsEachProblemOnce) {
  world_.open_store();
  PlanFollower follower(context_, {write_plan(chain_)}, recorder_, at("2027-12-31T12:00Z"));

  follower.follow(at("2027-01-01T00:00Z"));
  follower.follow(at("2027-01-01T00:01Z"));
  EXPECT_THAT(recorder_.failed_ticks, ElementsAre(FailedTick::Following));

  follower.follow(at("2028-01-02T12:00Z"));
  follower.follow(at("2028-01-02T13:00Z"));
  EXPECT_THAT(recorder_.expiries, ElementsAre(day_of("2027-12-31")));
  EXPECT_EQ(world_.state("load_2027-12-31"), State::Waiting);
}

}  // namespace
}  // namespace pwc::operations::testing
