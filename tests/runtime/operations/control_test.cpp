// These are an operator's changes to many runs at once, and their record.

#include "runtime/operations/audit.h"
#include "runtime/operations/pauses.h"
#include "runtime/operations/repairs.h"
#include "runtime/operations/run.h"
#include "runtime/operations/run_changes.h"
#include "runtime/operations/stop.h"
#include "tests/runtime/operations/fixture.h"

namespace pwc::operations::testing {
namespace {

using ::testing::Key;
using ::testing::Pair;

class Control : public OnStore {
 protected:
  Control() { context_.actor = store::Actor{"kim", "console"}; }

  static Ids ids_of(const std::vector<store::Record>& records) {
    Ids ids;
    for (const store::Record& record : records) {
      ids.push_back(record.id);
    }
    return ids;
  }

  Ids selected(const RunSelection& selection) const {
    Ids ids;
    for_each_selected(*world_.open_store(), selection,
                      [&](const store::Record& record) { ids.push_back(record.id); });
    return ids;
  }

  Repair rerun_all(const RerunRequest& request) const {
    return rerun(context_, request, [](const RunOutput& /*output*/) {});
  }

  std::vector<store::AuditRecord> audited(const AuditRequest& request = {}) const {
    std::vector<store::AuditRecord> records;
    list_audit(context_, request,
               [&](const store::AuditRecord& record) { records.push_back(record); });
    return records;
  }
};

TEST_F(Control, ARunIsSelectedIfItFitsEveryPart) {
  world_.failures = {{"sum_2027-01-01", 1}, {"load_2027-01-02", 1}};
  world_.run(chain_, "2027-01-01,2027-01-02");

  EXPECT_THAT(selected({.states = {State::Failed}}),
              ElementsAre("sum_2027-01-01", "load_2027-01-02"));
  EXPECT_THAT(selected({.filter = "^(sum|load)", .states = {State::Waiting, State::Succeeded}}),
              ElementsAre("load_2027-01-01", "sum_2027-01-02"));
  EXPECT_THAT(selected({.dates = dates("2027-01-02"), .states = {State::Failed}}),
              ElementsAre("load_2027-01-02"));
  EXPECT_THAT(selected({.ids = {"sum_2027-01-02", "load_2027-01-01", "sum_2027-01-02"}}),
              ElementsAre("sum_2027-01-02", "load_2027-01-01"));
  EXPECT_THAT(selected({.ids = {"sum_2027-01-01", "sum_2027-01-02"}, .states = {State::Failed}}),
              ElementsAre("sum_2027-01-01"));
}

TEST_F(Control, EveryStateIsSelectedWithoutDates) {
  register_runs(context_, select(chain_, "2027-01-01", "sum"), {});

  for (const State state : {State::Succeeded, State::Failed, State::Suspended, State::TimedOut,
                            State::Skipped, State::Discarded, State::Waiting}) {
    mark(context_, {named("sum_2027-01-01"), state});
    EXPECT_THAT(selected({.states = {state}}), ElementsAre("sum_2027-01-01")) << name_of(state);
  }
}

TEST_F(Control, AnIdIsFoundAcrossLongGaps) {
  for (const char* date : {"2026-12-01", "2027-04-08", "2027-12-31"}) {
    register_runs(context_, select(chain_, date), {});
  }

  const Ids ids{"sum_2026-12-01", "sum_2027-04-08", "sum_2027-12-31"};
  EXPECT_EQ(selected({.ids = ids}), ids);
  EXPECT_EQ(error_of([&] { selected({.ids = {ids[0]}, .dates = dates("2027-04-08")}); }),
            Error::Kind::NoSuchRun);
}

TEST_F(Control, TheEmptySelectionChangesNothing) {
  world_.run(chain_, "2027-01-01");

  EXPECT_EQ(error_of([&] { rerun_all({}); }), Error::Kind::EmptySelection);
  EXPECT_EQ(error_of([&] { mark(context_, {}); }), Error::Kind::EmptySelection);
  EXPECT_EQ(error_of([&] { stop(context_, {}); }), Error::Kind::EmptySelection);
  EXPECT_EQ(error_of([&] { set_paused(context_, {""}); }), Error::Kind::BadJobPattern);
}

TEST_F(Control, ARerunOfDatesLeavesWhatIsSetAside) {
  chain_.add(BatchSpec{.name = "off", .state = plan::Batch::State::Skip})
      .add(BatchSpec{.name = "held", .state = plan::Batch::State::Suspend});
  world_.run(chain_, "2027-01-01");

  const Repair repair = rerun_all({on_dates("2027-01-01")});
  EXPECT_THAT(ids_of(repair.runs),
              ElementsAre("load_2027-01-01", "sum_2027-01-01", "report_2027-01-01"));
  EXPECT_THAT(repair.omitted, ElementsAre(Pair(Omission::SetAside, 2)));

  EXPECT_THAT(ids_of(rerun_all({{.states = {State::Suspended, State::Succeeded}}}).runs),
              ElementsAre("held_2027-01-01"));
  EXPECT_THAT(ids_of(rerun_all({named("off_2027-01-01")}).runs), ElementsAre("off_2027-01-01"));
}

TEST_F(Control, OneRunningRunRefusesTheWholeSelection) {
  world_.run(chain_, "2027-01-01");
  scheduler::testing::Runtime runtime(world_, chain_);
  runtime.begin_run("2027-01-02", {});
  runtime.step();

  const RunSelection both = on_dates("2027-01-01,2027-01-02");
  EXPECT_EQ(rerun_all({.runs = both, .is_dry_run = true}).running, 1U);
  EXPECT_EQ(error_of([&] { rerun_all({both}); }), Error::Kind::RunIsRunning);
  EXPECT_EQ(error_of([&] { mark(context_, {both, State::Failed}); }), Error::Kind::RunIsRunning);

  EXPECT_EQ(world_.state("load_2027-01-01"), State::Succeeded);
  EXPECT_THAT(audited(), IsEmpty());
}

// The visit comes between the choice and the change.
TEST_F(Control, ARunThatChangesMeanwhileTakesTheOthersWithIt) {
  world_.run(Project().add(CoordinatorSpec{.name = "write", .output = "table"}), "2027-01-01");
  const RerunRequest request{.runs = on_dates("2027-01-01"), .cleanup = workflow::Cleanup::Data};

  const auto interfere = [&](const RunOutput& /*output*/) {
    mark(context_, {named("write@3"), State::Failed});
  };
  EXPECT_EQ(error_of([&] { rerun(context_, request, interfere); }), Error::Kind::RunHasChanged);

  EXPECT_EQ(world_.state("write@1"), State::Succeeded);
  EXPECT_EQ(audited().back().action, "mark");
}

TEST_F(Control, ARunThatIsDeletedMeanwhileDoesNotComeBack) {
  world_.run(Project().add(CoordinatorSpec{.name = "write", .output = "table"}), "2027-01-01");
  const RerunRequest request{.runs = on_dates("2027-01-01"), .cleanup = workflow::Cleanup::Data};

  const auto interfere = [&](const RunOutput& /*output*/) {
    delete_runs(context_, std::vector<RunName>{{"write@3"}});
  };
  EXPECT_EQ(error_of([&] { rerun(context_, request, interfere); }), Error::Kind::RunHasChanged);
  EXPECT_THAT(selected({.filter = "write"}), ElementsAre("write@1", "write@2"));
}

TEST_F(Control, AFaultAfterTheFirstThousandRunsUndoesThemAll) {
  register_runs(context_, select(chain_, "2027-01-01,2027-12-31"), {});
  const auto store = world_.open_store();
  const std::vector<store::Record> runs = store->waiting();

  const auto change = [&](const store::Record& chosen, const std::optional<store::Record>&) {
    require_unchanged(chosen, chosen == runs.back() ? std::nullopt : std::optional(chosen));
    return store::Progress{.state = State::Failed};
  };
  EXPECT_EQ(error_of([&] { RunWriter(*store).write(runs, {}, change); }),
            Error::Kind::RunHasChanged);
  EXPECT_EQ(store->waiting().size(), 3U * 365);
}

TEST_F(Control, MarkingDatesKeepsTheTimesOfRunsThatHaveTheState) {
  world_.failures["sum_2027-01-01"] = 1;
  world_.run(chain_, "2027-01-01");
  const store::Record load = world_.record("load_2027-01-01");

  const Repair repair = mark(context_, {on_dates("2027-01-01"), State::Succeeded});
  EXPECT_THAT(ids_of(repair.runs), ElementsAre("sum_2027-01-01", "report_2027-01-01"));
  EXPECT_EQ(world_.record("load_2027-01-01"), load);
  EXPECT_TRUE(world_.record("sum_2027-01-01").progress.is_marked);
}

TEST_F(Control, AStopAsksTheRuntimeAndLeavesWaitingRunsAlone) {
  scheduler::testing::Runtime runtime(world_, chain_);
  runtime.begin_run("2027-01-01", {});
  runtime.step();

  const StopResult result = stop(context_, {on_dates("2027-01-01"), store::Duration()});
  EXPECT_THAT(ids_of(result.runs), ElementsAre("load_2027-01-01"));
  EXPECT_THAT(ids_of(result.left_alone), ElementsAre("sum_2027-01-01", "report_2027-01-01"));

  const store::Progress progress = world_.record("load_2027-01-01").progress;
  EXPECT_EQ(progress.state, State::Running);
  EXPECT_TRUE(progress.is_stopping);
  EXPECT_EQ(progress.note, "stopped by kim on console");
}

TEST_F(Control, AStopFailsARunWhoseRuntimeHasDied) {
  {
    scheduler::testing::Runtime killed(world_, chain_);
    killed.begin_run("2027-01-01", {});
    killed.step();
  }

  const store::Record run = stop(context_, {named("load_2027-01-01")}).runs.at(0);
  EXPECT_TRUE(run.progress.was_stopped());
  EXPECT_EQ(world_.open_store()->attempt_log().of(run.row).at(0).state, State::Failed);
}

TEST_F(Control, AStopCallsOffARetry) {
  const BatchSpec flaky{
      .name = "flaky",
      .hooks = {{plan::Hook::Kind::Retrial, {{"count", "3"}, {"interval", "600"}}}}};
  world_.failures["flaky_2027-01-01"] = 1;
  world_.run(Project().add(flaky), "2027-01-01");
  ASSERT_TRUE(world_.record("flaky_2027-01-01").progress.retry_at);

  const store::Progress progress = stop(context_, {{.filter = "flaky"}}).runs.at(0).progress;
  EXPECT_TRUE(progress.was_stopped());
  EXPECT_EQ(progress.retry_at, std::nullopt);
}

TEST_F(Control, APauseKeepsWhoBeganIt) {
  register_runs(context_, select(chain_, "2027-01-01"), {});
  EXPECT_THAT(set_paused(context_, {.pattern = ".", .is_dry_run = true}).changed,
              ElementsAre("load", "sum", "report"));
  EXPECT_EQ(set_paused(context_, {"^sum"}).waiting, 1U);

  context_.actor = store::Actor{"lee", "console"};
  EXPECT_THAT(set_paused(context_, {"sum|load"}).unchanged, ElementsAre("sum"));
  EXPECT_EQ(read_pauses(*world_.open_store()).at("sum").actor.user, "kim");
  EXPECT_EQ(read_pauses(*world_.open_store()).at("load").actor.user, "lee");

  set_paused(context_, {.pattern = "sum|report", .pauses = false});
  EXPECT_THAT(read_pauses(*world_.open_store()), ElementsAre(Key("load")));
}

TEST_F(Control, EachActionIsRecordedWithWhatItChanged) {
  world_.run(chain_, "2027-01-01,2027-01-02");
  rerun_all({.runs = {.filter = "sum"}, .is_dry_run = true});
  rerun_all({.runs = {.filter = "sum"}, .downstream = true});
  set_paused(context_, {"load"});
  delete_runs(context_, std::vector<RunName>{{"load_2027-01-02"}, {"load_2027-01-02"}, {"none"}});

  const std::vector<store::AuditRecord> all = audited();
  ASSERT_EQ(all.size(), 3U);
  EXPECT_EQ(all[0].actor, context_.actor);
  EXPECT_EQ(all[0].request, "filter sum; downstream");
  EXPECT_THAT(all[0].runs,
              ElementsAre(Pair(day_of("2027-01-01"), Ids{"sum_2027-01-01", "report_2027-01-01"}),
                          Pair(day_of("2027-01-02"), Ids{"sum_2027-01-02", "report_2027-01-02"})));
  EXPECT_THAT(all[1].names, ElementsAre("load"));
  EXPECT_THAT(all[2].runs, ElementsAre(Pair(day_of("2027-01-02"), Ids{"load_2027-01-02"})));

  const std::vector<store::AuditRecord> some = audited({dates("2027-01-01"), "report"});
  ASSERT_EQ(some.size(), 1U);
  EXPECT_THAT(some[0].runs, ElementsAre(Pair(day_of("2027-01-01"), Ids{"report_2027-01-01"})));
}

}  // namespace
}  // namespace pwc::operations::testing
