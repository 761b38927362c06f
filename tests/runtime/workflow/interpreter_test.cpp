#include <cstdlib>
#include <filesystem>
#include <string>

#include "tests/runtime/workflow/workflow_fixture.h"

namespace pwc::workflow {
namespace {

using el::Function;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::UnorderedElementsAre;
using Ended = scheduler::Outcome::Kind;

class Interpreter : public WorkflowFixture {
 protected:
  void define_fork_of_two() {
    begin_workflow({"fork", "left", "right", "join", "after"});
    fork("fork", {"left", "right"});
    action("left", "join");
    action("right", "join");
    define("join", plan::Join{node("after")});
    action("after", "end");
  }

  // The attempt is stopped while this program runs.
  void run_until(const std::string& last) {
    hanging = {last};
    on_start = [this, last](const std::string& program) {
      if (program == last) {
        stop_attempt();
      }
    };
    EXPECT_EQ(run_attempt().kind, Ended::Stopped);

    hanging.clear();
    on_start = [](const std::string&) {};
  }
};

TEST_F(Interpreter, PassesCapturedOutputToLaterSteps) {
  begin_workflow({"find", "load"});
  action("find", "load");
  action("load", "end", "kill", {call(Function::ActionData, {"find", "table"})});
  outputs["find"] = "# a comment\r\ntable = sales\\u00e9\r\n";

  EXPECT_EQ(run_attempt().kind, Ended::Succeeded);
  EXPECT_THAT(started, ElementsAre("find", "load salesé"));
}

TEST_F(Interpreter, BlamesTheStepThatFailedAndNotTheOneThatReportsIt) {
  begin_workflow({"load", "report"});
  action("load", "end", "report");
  action("report", "kill", "kill", {call(Function::ErrorCode, {"load"})});
  statuses = {{"load", {3}}, {"report", {4}}};

  const scheduler::Outcome outcome = run_attempt();

  EXPECT_THAT(started, ElementsAre("load", "report 3"));
  EXPECT_EQ(outcome.kind, Ended::Failed);
  EXPECT_EQ(outcome.note,
            "exited with status 3 in its step `load`; ended at the kill node `kill`: report");
  EXPECT_EQ(outcome.command, "load");
}

TEST_F(Interpreter, SucceedsWhenAnErrorPathLeadsToTheEnd) {
  begin_workflow({"load", "mend"});
  action("load", "end", "mend");
  action("mend", "end");
  statuses["load"] = {1};

  EXPECT_EQ(run_attempt().kind, Ended::Succeeded);
  EXPECT_THAT(started, ElementsAre("load", "mend"));
}

TEST_F(Interpreter, RetriesAStepAsOftenAsItSays) {
  begin_workflow({"flaky", "broken"});
  action("flaky", "broken").retry.count = 2;
  action("broken", "end").retry.count = 1;
  statuses = {{"flaky", {1, 1}}, {"broken", {1, 1, 1}}};

  EXPECT_EQ(run_attempt().kind, Ended::Failed);
  EXPECT_THAT(started, ElementsAre("flaky", "flaky", "flaky", "broken", "broken"));
  EXPECT_EQ(recorded("flaky").failures, 2);
}

TEST_F(Interpreter, FailsAtABadExpressionWithNoRetryAndNoErrorPath) {
  begin_workflow({"load", "mend"});
  action("load", "end", "mend", {call(Function::Substring, {"abc", "7", ""})}).retry.count = 3;
  action("mend", "end");

  EXPECT_EQ(run_attempt().kind, Ended::Failed);
  EXPECT_THAT(started, IsEmpty());
  EXPECT_EQ(recorded("load").code, "EL_ERROR");
  EXPECT_EQ(recorded("load").failures, 0);
}

TEST_F(Interpreter, TakesTheFirstCaseThatHoldsOrElseTheDefault) {
  begin_workflow({"first", "a", "b", "second", "c"});
  define("first",
         plan::Decision{
             {{text("false"), node("kill")}, {text("true"), node("a")}, {text("true"), node("b")}},
             node("kill")});
  define("second", plan::Decision{{{text("false"), node("kill")}}, node("c")});
  action("a", "second");
  action("b", "second");
  action("c", "end");

  EXPECT_EQ(run_attempt().kind, Ended::Succeeded);
  EXPECT_THAT(started, ElementsAre("a", "c"));
}

TEST_F(Interpreter, RunsThePathsOfAForkSideBySideAndJoinsThemAll) {
  define_fork_of_two();
  hanging = {"left", "right"};

  // Neither path ends before both have started.
  on_start = [this](const std::string& program) {
    if (program == "after") {
      EXPECT_EQ(recorded("left").state, store::State::Succeeded);
      EXPECT_EQ(recorded("right").state, store::State::Succeeded);
    } else if (started.size() == 2) {
      finish("right");
      finish("left");
    }
  };

  EXPECT_EQ(run_attempt().kind, Ended::Succeeded);
  EXPECT_THAT(started, UnorderedElementsAre("left", "right", "after"));
}

TEST_F(Interpreter, StopsTheOtherPathsWhenOneComesToAKillNode) {
  define_fork_of_two();
  hanging = {"left", "right"};
  on_start = [this](const std::string& /*program*/) {
    if (started.size() == 2) {
      finish("right", 9);
    }
  };

  EXPECT_THAT(run_attempt().note, HasSubstr("exited with status 9 in its step `right`"));
  EXPECT_THAT(started, UnorderedElementsAre("left", "right"));
  EXPECT_EQ(recorded("left").note, "was stopped");
}

TEST_F(Interpreter, RunsANodeOnceThoughSeveralPathsComeToIt) {
  begin_workflow({"fork", "left", "right", "report", "join"});
  fork("fork", {"left", "right"});
  action("left", "join", "report");
  action("right", "join", "report");
  action("report", "join");
  define("join", plan::Join{node("end")});
  statuses = {{"left", {1}}, {"right", {1}}};

  EXPECT_THAT(run_attempt().note, HasSubstr("two paths came to `report`"));
  EXPECT_THAT(started, UnorderedElementsAre("left", "right", "report"));
}

TEST_F(Interpreter, PassesAnOuterJoinOnceWhenAnInnerForkEndsThere) {
  begin_workflow({"outer", "a", "inner", "b", "c", "inner join", "join", "after"});
  fork("outer", {"a", "inner"});
  fork("inner", {"b", "c"});
  action("a", "join");
  action("b", "inner join", "join");
  action("c", "inner join", "join");
  define("inner join", plan::Join{node("join")});
  define("join", plan::Join{node("after")});
  action("after", "end");
  statuses = {{"b", {1}}, {"c", {1}}};

  EXPECT_EQ(run_attempt().kind, Ended::Succeeded);
  EXPECT_THAT(started, UnorderedElementsAre("a", "b", "c", "after"));
}

TEST_F(Interpreter, GivesEachRetryOfASubWorkflowStepsOfItsOwn) {
  begin_workflow({"child"});
  plan::Activity& child = action("child", "end");
  child.operations = {plan::SubWorkflow{1, {{string("day"), text("Monday")}}}};
  child.retry.count = 1;

  begin_workflow({"first", "second"});
  action("first", "second", "kill", {call(Function::Argument, {"day"})});
  action("second", "end");
  statuses["second"] = {1};

  EXPECT_EQ(run_attempt().kind, Ended::Succeeded);
  EXPECT_THAT(started, ElementsAre("first Monday", "second", "first Monday", "second"));
  EXPECT_EQ(recorded("child/second").state, store::State::Failed);
  EXPECT_EQ(recorded("child#2/second").state, store::State::Succeeded);
}

TEST_F(Interpreter, GoesOnFromTheStepThatWasCutOffWithTheSameIdAndData) {
  begin_workflow({"find", "load"});
  action("find", "load");
  action("load", "end", "kill",
         {call(Function::ActionData, {"find", "table"}), call(Function::WorkflowId, {})});
  outputs["find"] = "table=sales";

  run_until("load");
  const std::string command = started.back();

  EXPECT_EQ(run_attempt().kind, Ended::Succeeded);
  EXPECT_THAT(command, HasSubstr("load sales job-1-"));
  EXPECT_THAT(started, ElementsAre(command));
}

TEST_F(Interpreter, KeepsADecisionThoughTheFileThatDecidedItIsGone) {
  begin_workflow({"check", "load"});
  define("check", plan::Decision{{{call(Function::Exists, {"hdfs://nn/data/in"}), node("load")}},
                                 node("kill")});
  action("load", "end");
  data.write("in");

  run_until("load");
  std::filesystem::remove(data / "in");

  EXPECT_EQ(run_attempt().kind, Ended::Succeeded);
  EXPECT_THAT(started, ElementsAre("load"));
}

TEST_F(Interpreter, RepeatsAFailedStepOnlyWhenResumedAndThenAllThatFollowsIt) {
  begin_workflow({"fetch", "load", "tidy"});
  action("fetch", "load");
  action("load", "tidy", "tidy", {call(Function::Reruns, {})});
  action("tidy", "kill");
  statuses["load"] = {1};

  run_attempt();
  EXPECT_THAT(started, ElementsAre("fetch", "load 0", "tidy"));

  run_attempt();
  EXPECT_THAT(started, IsEmpty());

  resume();
  run_attempt();
  EXPECT_THAT(started, ElementsAre("load 1", "tidy"));
}

TEST_F(Interpreter, RepeatsWhatFollowsAJoinIfAnyOfItsPathsIsRepeated) {
  define_fork_of_two();
  action("right", "join", "join");
  statuses["right"] = {1};
  run_attempt();

  resume();
  EXPECT_EQ(run_attempt().kind, Ended::Succeeded);
  EXPECT_THAT(started, ElementsAre("right", "after"));
}

TEST_F(Interpreter, KeepsSecretsOutOfTheStoreAndRestoresThemForALaterAttempt) {
  ::setenv("PWC_SECRET_DB", "hunter=2", 1);
  begin_workflow({"login", "load"});
  action("login", "load", "kill", {call(Function::Secret, {"PWC_SECRET_DB"})});
  action("load", "end", "kill", {call(Function::ActionData, {"login", "token"})});
  outputs["login"] = "token=hunter=2";

  run_until("load");
  EXPECT_THAT(recorded("login").data, Not(HasSubstr("hunter")));

  EXPECT_EQ(run_attempt().kind, Ended::Succeeded);
  EXPECT_THAT(started, ElementsAre("load hunter=2"));
  ::unsetenv("PWC_SECRET_DB");
}

}  // namespace
}  // namespace pwc::workflow
