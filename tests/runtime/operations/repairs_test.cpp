#include "runtime/operations/repairs.h"

#include "runtime/operations/prune.h"
#include "tests/runtime/operations/fixture.h"

namespace pwc::operations::testing {
namespace {

class Repairs : public OnStore {
 protected:
  Ids set_back(const RerunRequest& request) {
    const auto keep = [&](const RunOutput& old) { outputs_.push_back(old.output.uri); };

    Ids ids;
    for (const store::Record& record : rerun(context_, request, keep).runs) {
      ids.push_back(record.id);
    }
    return ids;
  }

  std::vector<std::string> outputs_;
};

TEST_F(Repairs, ARerunTakesWhatIsDownstreamUnlessThatIsSetAside) {
  world_.run(chain_, "2027-01-01");
  EXPECT_EQ(
      mark(context_, {named("report_2027-01-01"), State::Suspended}).runs.at(0).progress.state,
      State::Succeeded);

  EXPECT_THAT(set_back({.runs = named("load_2027-01-01"), .downstream = true}),
              ElementsAre("load_2027-01-01", "sum_2027-01-01"));
  EXPECT_EQ(world_.state("sum_2027-01-01"), State::Waiting);
  EXPECT_EQ(world_.state("report_2027-01-01"), State::Suspended);
}

TEST_F(Repairs, ADryRerunListsTheOutputsAndChangesNothing) {
  world_.run(Project().add(CoordinatorSpec{.name = "write", .output = "table"}), "2027-01-01");

  EXPECT_THAT(set_back({.runs = named("write@1"), .is_dry_run = true}), ElementsAre("write@1"));
  EXPECT_THAT(outputs_, ElementsAre("/table/0/_SUCCESS"));
  EXPECT_EQ(world_.state("write@1"), State::Succeeded);
}

TEST_F(Repairs, NoneTouchesARunThatIsRunning) {
  scheduler::testing::Runtime runtime(world_, chain_);
  runtime.begin_run("2027-01-01", {});
  runtime.step();

  const std::vector<RunName> names{{"sum_2027-01-01"}, {"load_2027-01-01"}};
  EXPECT_EQ(error_of([&] { set_back({named(names[1].id)}); }), Error::Kind::RunIsRunning);
  EXPECT_EQ(error_of([&] {
              mark(context_, {named(names[1].id), State::Failed});
            }),
            Error::Kind::RunIsRunning);
  EXPECT_EQ(error_of([&] { delete_runs(context_, names); }), Error::Kind::RunIsRunning);
  EXPECT_EQ(world_.state("sum_2027-01-01"), State::Waiting);
}

TEST_F(Repairs, NoRunIsMarkedAsRunning) {
  world_.run(chain_, "2027-01-01");

  EXPECT_EQ(error_of([&] {
              mark(context_, {named("load_2027-01-01"), State::Running});
            }),
            Error::Kind::BadState);
}

TEST_F(Repairs, OnlyAnUnfinishedWorkflowIsResumed) {
  world_.run(chain_, "2027-01-01");

  EXPECT_EQ(error_of([&] { set_back({.runs = named("load_2027-01-01"), .resumes = true}); }),
            Error::Kind::NothingToResume);
}

TEST_F(Repairs, ADeletionSaysWhichRunsExisted) {
  world_.run(chain_, "2027-01-01");

  const std::vector<Deletion> done =
      delete_runs(context_, std::vector<RunName>{{"sum_2027-01-01"}, {"sum_2027-01-02"}});
  ASSERT_EQ(done.size(), 2U);
  EXPECT_TRUE(done[0].has_existed);
  EXPECT_FALSE(done[1].has_existed);
  EXPECT_EQ(world_.open_store()->find("sum_2027-01-01", store::all_dates), std::nullopt);
}

// The date that is open by the real clock is never pruned, so these dates are long over.
TEST_F(Repairs, PruningRemovesOnlyOldSuccesses) {
  const CoordinatorSpec daily{.name = "daily", .start = "2015-01-01T00:00Z", .count = 24 * 60};
  world_.failures["daily@2"] = 1;
  world_.run(Project().add(daily), "2015-01-01,2015-01-03");
  EXPECT_EQ(error_of([&] { prune(context_, {}); }), Error::Kind::NothingToKeep);
  EXPECT_EQ(error_of([&] { prune(context_, {.keep_days = 0}); }), Error::Kind::NothingToKeep);

  const Pruned pruned = prune(context_, {.keep_days = 1}).value_or(Pruned());
  EXPECT_EQ(pruned.records, 1);
  EXPECT_EQ(pruned.before, day_of("2015-01-03"));
  EXPECT_EQ(world_.state("daily@2"), State::Failed);
  EXPECT_EQ(world_.state("daily@3"), State::Succeeded);
}

}  // namespace
}  // namespace pwc::operations::testing
