// These are an operator's questions about a large day, and about one job's past and future.

#include "runtime/operations/job_history.h"
#include "runtime/operations/log_follower.h"
#include "runtime/operations/next_runs.h"
#include "runtime/operations/repairs.h"
#include "runtime/operations/run.h"
#include "runtime/operations/similar_names.h"
#include "runtime/operations/status.h"
#include "tests/runtime/operations/fixture.h"

namespace pwc::operations::testing {
namespace {

using ::testing::Pair;

class Seeing : public OnStore {
 protected:
  // So many more jobs need `sum`.
  void widen(int count) {
    for (int number = 0; number < count; ++number) {
      chain_.add(BatchSpec{"view" + std::to_string(number), {{"sum"}}});
    }
  }

  std::vector<std::pair<std::string, std::size_t>> roots_on(const std::string& date) const {
    const Overview day = overview(context_, {on_dates(date)});

    std::vector<std::pair<std::string, std::size_t>> roots;
    for (const RootFailure& failure : day.summary.value_or(Summary()).failures) {
      roots.emplace_back(failure.record.id, failure.held_up);
    }
    return roots;
  }

  Ids events_of(const RunName& name) const {
    Ids events;
    for (const HistoryEvent& event : job_history(context_, name).events) {
      const auto* attempt = std::get_if<store::AttemptRecord>(&event.what);
      events.push_back(event.id + " " +
                       (attempt != nullptr ? std::string(store::name_of(attempt->state))
                                           : std::get<store::AuditRecord>(event.what).action));
    }
    return events;
  }
};

TEST_F(Seeing, OnlyALargeDayThatIsNotNarrowedHasASummary) {
  widen(40);
  world_.run(chain_, "2027-01-01,2027-01-02");

  EXPECT_TRUE(overview(context_, {on_dates("2027-01-01")}).summary);
  EXPECT_TRUE(overview(context_, {}).summary);
  EXPECT_EQ(overview(context_, {.is_whole = true}).grid.rows.size(), 43U);
  EXPECT_EQ(overview(context_, {{.dates = dates("2027-01-01"), .filter = "."}}).runs.size(), 43U);
  EXPECT_EQ(overview(context_, {{.states = {State::Succeeded}}}).runs.size(), 86U);
}

TEST_F(Seeing, TheFailureThatHoldsUpTheMostComesFirst) {
  widen(40);
  chain_.add(BatchSpec{.name = "alone", .priority = 0});
  world_.failures = {{"alone_2027-01-01", 1}, {"load_2027-01-01", 1}};
  world_.run(chain_, "2027-01-01");

  EXPECT_THAT(roots_on("2027-01-01"),
              ElementsAre(Pair("load_2027-01-01", 42), Pair("alone_2027-01-01", 0)));
}

TEST_F(Seeing, AnEarlierFailureIsARootOnlyIfItHoldsTheDayUp) {
  widen(40);
  chain_.add(BatchSpec{"total", {{"total", -1}}});
  world_.failures = {{"total_2027-01-01", 1}, {"report_2027-01-01", 1}};
  world_.run(chain_, "2027-01-01,2027-01-03");

  EXPECT_THAT(roots_on("2027-01-03"), ElementsAre(Pair("total_2027-01-01", 1)));
}

TEST_F(Seeing, ATimeoutBehindAFailureIsNoRoot) {
  widen(40);
  chain_.add(CoordinatorSpec{.name = "write", .actions = 1, .output = "table"})
      .add(CoordinatorSpec{.name = "read", .actions = 1, .inputs = {"table"}});
  world_.failures["write@1"] = 1;
  world_.run(chain_, "2027-01-01");
  mark(context_, {named("read@1"), State::TimedOut});

  EXPECT_THAT(roots_on("2027-01-01"), ElementsAre(Pair("write@1", 1)));
}

TEST_F(Seeing, AHistoryHasEveryAttemptAndWhatWasDoneBetween) {
  // The operator acts by the real clock, so the attempts are well before and after that.
  world_.set_time("2001-01-01T00:00Z");
  world_.failures["sum_2027-01-01"] = 1;
  world_.run(chain_, "2027-01-01");
  rerun(context_, {named("sum_2027-01-01")}, [](const RunOutput& /*output*/) {});
  world_.set_time("2201-01-01T00:00Z");
  world_.run(chain_, "2027-01-01,2027-01-02");

  EXPECT_THAT(events_of({"sum"}),
              ElementsAre("sum_2027-01-01 failed", "sum_2027-01-01 rerun",
                          "sum_2027-01-01 succeeded", "sum_2027-01-02 succeeded"));
  EXPECT_THAT(events_of({"sum", dates("2027-01-02")}), ElementsAre("sum_2027-01-02 succeeded"));
  EXPECT_THAT(events_of({"sum_2027-01-02"}), ElementsAre("sum_2027-01-02 succeeded"));

  delete_runs(context_, std::vector<RunName>{{"load_2027-01-01"}});
  EXPECT_THAT(events_of({"load", dates("2027-01-01")}), ElementsAre("load_2027-01-01 delete"));
}

TEST_F(Seeing, AHistoryHasTheActionsOfAnEarlierSchedule) {
  world_.run(Project().add(CoordinatorSpec{.name = "poll", .actions = 2}), "2027-01-01");
  world_.run(
      Project().add(CoordinatorSpec{.name = "poll", .start = "2027-01-02T00:30Z", .actions = 1}),
      "2027-01-02");

  EXPECT_THAT(events_of({"poll"}),
              ElementsAre("poll@1 succeeded", "poll@2 succeeded", "poll@1 succeeded"));
}

TEST_F(Seeing, TheNextRunsAreThoseThatAreNotDueYet) {
  chain_.add(CoordinatorSpec{"hourly"});
  register_runs(context_, select(chain_, "2027-01-01"), {});

  const NextRuns daily = next_runs(context_, {"sum", 2, "2027-01-01T12:00"});
  ASSERT_EQ(daily.runs.size(), 2U);
  EXPECT_EQ(daily.runs[0].id, "sum_2027-01-01");
  EXPECT_EQ(daily.runs[0].due, store::to_time(scheduler::testing::instant_of("2027-01-02T00:00Z")));
  EXPECT_EQ(daily.runs[0].state, State::Waiting);
  EXPECT_EQ(daily.runs[1].state, std::nullopt);

  const NextRuns hourly = next_runs(context_, {"hourly@1", 5, "2027-01-01T01:00"});
  ASSERT_EQ(hourly.runs.size(), 1U);
  EXPECT_EQ(hourly.runs[0].id, "hourly@3");
}

TEST(SimilarNames, MendASlipAMissingDateOrBoth) {
  const Ids ids{"sh_load_2027-01-01", "sh_report_2027-01-01", "sh_load_2027-01-02", "poll@7"};

  EXPECT_THAT(similar_names("sh_laod_2027-01-01", ids), ElementsAre("sh_load_2027-01-01"));
  EXPECT_THAT(similar_names("report", ids), ElementsAre("sh_report_2027-01-01"));
  EXPECT_THAT(similar_names("sh_reprot", ids), ElementsAre("sh_report_2027-01-01"));
  EXPECT_THAT(similar_names("sh_report_{date}", ids), ElementsAre("sh_report_2027-01-01"));
  EXPECT_THAT(similar_names("billing", ids), IsEmpty());
}

TEST_F(Seeing, SimilarIdsAreSoughtNearTheDateInTheId) {
  register_runs(context_, select(chain_, "2027-01-01,2027-03-01"), {});

  EXPECT_THAT(similar_ids(*world_.open_store(), "reprot_2027-01-09"),
              ElementsAre("report_2027-01-09"));
}

class Transcript final : public LogFollower::Listener {
 public:
  void waits(const std::optional<RunStatus>& status) override {
    text += status ? "(waits)" : "(unregistered)";
  }

  void began_attempt(int attempt) override { text += "(" + std::to_string(attempt) + ")"; }

  void wrote(std::string_view bytes) override { text += bytes; }

  void reads_tail(const AttemptLog& /*log*/) override { text += "(tail)"; }

  void skipped(std::int64_t bytes) override { text += "(-" + std::to_string(bytes) + ")"; }

  void lacks(const AttemptLog& log) override { text += "(on " + log.host + ")"; }

  std::string text;
};

TEST_F(Seeing, AFollowerWaitsForARunAndGivesEachByteOnce) {
  register_runs(context_, select(chain_, "2027-01-01"), {});
  Transcript seen;
  LogFollower follower(context_, {{"load_2027-01-02"}}, seen);
  const auto look_twice = [&] { return follower.look() || follower.look(); };

  EXPECT_FALSE(look_twice());
  register_runs(context_, select(chain_, "2027-01-02"), {});
  EXPECT_FALSE(look_twice());

  scheduler::testing::Runtime runtime(world_, chain_);
  runtime.begin_run("2027-01-02", {.host = process::host_name()});
  runtime.step();
  std::ofstream log(process::JobFiles(context_.store).create_log(world_.record("load_2027-01-02")));
  log << "one" << std::flush;
  EXPECT_FALSE(look_twice());

  log << " two" << std::flush;
  runtime.proceed();
  EXPECT_TRUE(follower.look());
  EXPECT_EQ(seen.text, "(unregistered)(waits)(1)one two");
}

TEST_F(Seeing, AFollowerSaysWhereALogIs) {
  world_.run(chain_, "2027-01-01", {.waits = false, .host = "elsewhere"});
  Transcript seen;

  EXPECT_TRUE(LogFollower(context_, {{"load_2027-01-01"}}, seen).look());
  EXPECT_EQ(seen.text, "(1)(on elsewhere)");
  EXPECT_EQ(error_of([&] { LogFollower(context_, {{"laod_2027-01-01"}}, seen).look(); }),
            Error::Kind::NoSuchRun);
}

}  // namespace
}  // namespace pwc::operations::testing
