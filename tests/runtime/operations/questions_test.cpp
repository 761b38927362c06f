#include "runtime/operations/dry_run.h"
#include "runtime/operations/logs.h"
#include "runtime/operations/run.h"
#include "runtime/operations/simulate.h"
#include "runtime/operations/status.h"
#include "runtime/operations/upstream.h"
#include "runtime/operations/why.h"
#include "tests/runtime/operations/fixture.h"

namespace pwc::operations::testing {
namespace {

class Questions : public OnStore {
 protected:
  std::vector<WhyLine> ask_why(const std::string& id) const {
    std::vector<WhyLine> lines;
    why(context_, {id}, [&](const WhyLine& line) { lines.push_back(line); });
    return lines;
  }
};

TEST_F(Questions, AMissingStoreIsAnErrorAndIsNotMade) {
  EXPECT_EQ(error_of([&] { overview(context_, {}); }), Error::Kind::NoStore);
  EXPECT_FALSE(store::exists(context_.store));
}

TEST_F(Questions, AMissingRunComesWithSimilarIds) {
  world_.run(chain_, "2027-01-01,2027-01-02");

  try {
    ask_why("sum");
    FAIL() << "the run was found";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind, Error::Kind::NoSuchRun);
    EXPECT_EQ(error.run, "sum");
    EXPECT_THAT(error.similar, ElementsAre("sum_2027-01-01", "sum_2027-01-02"));
  }
}

TEST_F(Questions, OneDateHasItsRunsListed) {
  world_.failures["sum_2027-01-01"] = 1;
  world_.run(chain_, "2027-01-01");

  const Overview day = overview(context_, {on_dates("2027-01-01")});
  ASSERT_EQ(day.runs.size(), 3U);
  EXPECT_EQ(day.runs[2].record.id, "report_2027-01-01");
  EXPECT_EQ(day.tally[State::Waiting], 1);
  EXPECT_THAT(day.grid.rows, IsEmpty());

  ASSERT_EQ(day.failures.size(), 1U);
  EXPECT_EQ(day.failures[0].status.record.id, "sum_2027-01-01");
}

TEST_F(Questions, TheGridHasOnlyTheRecentDatesThatHaveRuns) {
  world_.failures["sum_2027-02-01"] = 1;
  world_.run(chain_, "2027-01-01");
  world_.run(chain_, "2027-02-01");
  register_runs(context_, select(chain_, "2027-02-05", "load"), {});

  const Overview recent = overview(context_, {});
  EXPECT_EQ(recent.oldest_date, day_of("2027-01-01"));
  EXPECT_THAT(recent.grid.dates, ElementsAre(day_of("2027-02-01"), day_of("2027-02-05")));
  EXPECT_THAT(recent.grid.rows.at("load"), ElementsAre(State::Succeeded, State::Waiting));
  EXPECT_THAT(recent.grid.rows.at("sum"), ElementsAre(State::Failed, std::nullopt));
}

TEST_F(Questions, ACellHasTheMostWorryingOfItsRuns) {
  world_.failures["hourly@2"] = 1;
  world_.run(Project().add(CoordinatorSpec{"hourly"}), "2027-01-01");

  EXPECT_THAT(overview(context_, {on_dates("2027-01-01,2027-01-02")}).grid.rows.at("hourly"),
              ElementsAre(State::Failed));
}

TEST_F(Questions, ARowSaysThatNothingWillMoveItsRunOn) {
  {
    scheduler::testing::Runtime killed(world_, chain_);
    killed.begin_run("2027-01-01", {});
    killed.step();
  }
  Project smaller;
  smaller.add(BatchSpec{"load"}).add(BatchSpec{"sum", {{"load"}}});
  register_runs(context_, select(smaller, "2027-01-02"), {});

  std::vector<RunRow> rows;
  list_runs(context_, {on_dates("2027-01-01")}, [&](const RunRow& row) { rows.push_back(row); });

  ASSERT_EQ(rows.size(), 3U);
  EXPECT_TRUE(rows[0].status.has_lost_runtime);
  EXPECT_FALSE(rows[0].log.empty());
  EXPECT_EQ(rows[1].status.orphan, std::nullopt);
  EXPECT_EQ(rows[2].status.orphan, Orphan::JobHasLeft);
}

TEST_F(Questions, StepsComeInTheOrderOfStartingAndMayBeCutOff) {
  world_.run(chain_, "2027-01-01");
  store::Record run = world_.record("load_2027-01-01");
  run.progress.first_attempt = 1;

  const auto store = world_.open_store();
  store::Transaction transaction(*store);
  store->save_step(run.row, {"second", State::Running, 1, 0, store::to_time(20)});
  store->save_step(run.row, {"first", State::Succeeded, 1, 2, store::to_time(10)});
  transaction.commit();

  const std::vector<Step> steps = steps_of(*store, run);
  ASSERT_EQ(steps.size(), 2U);
  EXPECT_EQ(steps[0].path, "first");
  EXPECT_EQ(steps[0].retries, 2);
  EXPECT_FALSE(steps[0].was_cut_off);
  EXPECT_EQ(steps[1].state, State::Waiting);
  EXPECT_TRUE(steps[1].was_cut_off);
}

TEST_F(Questions, WhyFollowsAWaitToAFailure) {
  world_.failures["load_2027-01-01"] = 1;
  world_.run(chain_, "2027-01-01");

  // Until the date is over by the real clock, each run also waits for its time.
  std::vector<WhyLine> lines = ask_why("report_2027-01-01");
  std::erase_if(lines,
                [](const WhyLine& line) { return std::holds_alternative<TimeWait>(line.fact); });

  ASSERT_EQ(lines.size(), 3U);
  EXPECT_EQ(std::get<RootRun>(lines[0].fact).state, State::Waiting);
  EXPECT_EQ(std::get<UnmetNeed>(lines[1].fact).product, "sum_2027-01-01");

  const Producer root = std::get<UnmetNeed>(lines[2].fact).producer.value_or(Producer());
  EXPECT_EQ(lines[2].depth, 2U);
  EXPECT_EQ(root.id, "load_2027-01-01");
  EXPECT_EQ(root.state, State::Failed);
}

TEST_F(Questions, WhyNamesTheRunToBackfill) {
  const Selection selection = select(chain_, "2027-01-01", "sum");
  register_runs(context_, selection, {});

  const auto missing = std::get<UnregisteredRun>(ask_why("sum_2027-01-01").back().fact);
  EXPECT_EQ(missing.id, "load_2027-01-01");
  EXPECT_EQ(missing.date, day_of("2027-01-01"));
  EXPECT_EQ(missing.plan, selection.plan);
}

TEST_F(Questions, WhyLooksForDataThroughTheMounts) {
  context_.mounts = {{"/feed", world_.store_file().parent_path() / "feed"}};
  register_runs(
      context_,
      select(Project().add(CoordinatorSpec{.name = "read", .inputs = {"feed"}}), "2027-01-01"), {});

  const auto reason = std::get<scheduler::InputReason>(ask_why("read@1").back().fact);
  EXPECT_EQ(reason.kind, scheduler::InputReason::Kind::Missing);
  EXPECT_EQ(reason.path, "/feed/0/_SUCCESS");
}

TEST_F(Questions, UpstreamEndsAtWhatIsBeforeTheProject) {
  world_.run(Project().add(BatchSpec{"total", {{"total", -1}}}), "2027-01-01,2027-01-02");

  Ids roots;
  std::vector<Dependency> tree;
  upstream(
      context_, std::vector<RunName>{{"total_2027-01-02"}},
      [&](const UpstreamRoot& root) { roots.push_back(root.id); },
      [&](const Dependency& dependency) { tree.push_back(dependency); });

  EXPECT_THAT(roots, ElementsAre("total_2027-01-02"));
  ASSERT_EQ(tree.size(), 2U);
  EXPECT_EQ(std::get<Dependency::Run>(tree[0].source).state, State::Succeeded);
  EXPECT_EQ(tree[1].depth, 2U);
  EXPECT_EQ(std::get<ExemptRun>(tree[1].source).id, "total_2026-12-31");
}

TEST_F(Questions, LogsAreFoundOrSaidToBeGone) {
  const RunName name{"load_2027-01-01"};
  register_runs(context_, select(chain_, "2027-01-01"), {});
  EXPECT_THAT(find_logs(context_, {name}).attempts, IsEmpty());

  world_.run(chain_, "2027-01-01", {.waits = false, .host = process::host_name()});
  const AttemptLog gone = find_logs(context_, {name}).attempts.at(0);
  EXPECT_EQ(gone.status, AttemptLog::Status::Gone);

  process::JobFiles(context_.store).create_log(world_.record(name.id));
  EXPECT_EQ(find_logs(context_, {name}).attempts.at(0).logs.at(0).file, gone.path);
  EXPECT_EQ(find_logs(context_, {name, 1, "copy"}).attempts.at(0).status,
            AttemptLog::Status::NoSuchStep);
}

TEST_F(Questions, ADryRunGivesTheOrderAndWhatCouldNotStart) {
  Ids order;
  const DryRun result = dry_run(
      context_, select(chain_, "2027-01-01", "load|report"), /*is_isolated=*/false,
      [](const Assumptions& assumptions) { EXPECT_THAT(assumptions.listed, IsEmpty()); },
      [&](const PlannedRun& run) { order.push_back(run.id); });

  EXPECT_THAT(order, ElementsAre("load_2027-01-01"));
  EXPECT_EQ(result.selected, 2);
  EXPECT_EQ(result.could_not_start, 1);
  EXPECT_EQ(std::get<UnmetNeed>(result.waits.roots.at(0).reason).product, "sum_2027-01-01");
  EXPECT_FALSE(store::exists(context_.store));
}

TEST_F(Questions, ASimulationPutsLastWhatNeverStarts) {
  Project project;
  project.add(BatchSpec{"stuck", {{"nothing"}}}).add(BatchSpec{"free"});

  const Simulated result = simulate(select(project, "2027-01-01"), 1);
  ASSERT_EQ(result.runs.size(), 2U);
  EXPECT_EQ(result.runs[0].id, "free_2027-01-01");
  EXPECT_EQ(result.runs[0].state, State::Succeeded);
  EXPECT_EQ(result.runs[1].need.value_or(UnmetNeed()).product, "nothing_2027-01-01");
}

TEST_F(Questions, EachFaultOfASelectionHasItsKind) {
  const auto error_for = [&](const std::string& range, const std::string& filter) {
    return error_of([&] { simulate(select(chain_, range, filter), 1); });
  };

  EXPECT_EQ(error_for("2027-01-01", "("), Error::Kind::BadFilter);
  EXPECT_EQ(error_for("2027-01-01", "unknown"), Error::Kind::NoRunsSelected);
  EXPECT_EQ(error_for("2030-01-01", ""), Error::Kind::DatesNotCompiled);
}

}  // namespace
}  // namespace pwc::operations::testing
