#include <gtest/gtest.h>

#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {
namespace {

// Each run gives up an hour after it is due.
class WaitLimit : public ::testing::Test {
 protected:
  void add_chain() {
    project_.add(BatchSpec{.name = "load", .needs = {{"s3://b/feed"}}})
        .add(BatchSpec{.name = "sum", .needs = {{"load"}}});
  }

  // A tick has registered the runs from that date on, long after their limits.
  std::int64_t successes_of_late_worker(const std::string& since, const std::string& now) {
    world_.set_time(now);
    Runtime(world_, project_).begin_tick(since, 1);

    Runtime worker(world_, project_);
    worker.begin_work(1);
    worker.proceed();
    return worker.scheduler().tally()[State::Succeeded];
  }

  Project project_{
      plan::Plan{.wait_limits = {{"*", 3600}}, .pools = {{"db", 1, {"load*", "hog*"}}}}};
  World world_;
};

TEST_F(WaitLimit, EndsTheWaitForDataAndForProducers) {
  add_chain();
  world_.tick(project_, "2027-01-06T00:59Z");
  EXPECT_EQ(world_.state("load_2027-01-05"), State::Waiting);

  world_.tick(project_, "2027-01-06T01:00Z");
  EXPECT_EQ(world_.state("load_2027-01-05"), State::TimedOut);
  EXPECT_EQ(world_.record("load_2027-01-05").progress.note,
            "waits for s3://b/feed_2027-01-05, which is missing, and its wait limit is over");
  EXPECT_EQ(world_.record("sum_2027-01-05").progress.note,
            "the run that makes load_2027-01-05 has not succeeded, and its wait limit is over");
}

TEST_F(WaitLimit, IsHeededByAWorkerThatIsNeverIdle) {
  add_chain();
  project_.add(BatchSpec{.name = "busy"});
  world_.set_time("2027-01-06T00:59Z");
  world_.job_duration = std::chrono::hours(1);
  world_.enter(project_, "2027-01-05");

  Runtime worker(world_, project_);
  worker.begin_work(1);
  worker.proceed(std::chrono::seconds(59));
  EXPECT_EQ(worker.scheduler().tally()[State::Waiting], 2);

  worker.proceed(std::chrono::seconds(5));
  EXPECT_EQ(worker.scheduler().tally()[State::TimedOut], 2);
}

TEST_F(WaitLimit, MeansNothingToRun) {
  add_chain();
  world_.run(project_, "2027-01-05");
  EXPECT_EQ(world_.state("load_2027-01-05"), State::Waiting);
}

TEST_F(WaitLimit, SparesWhatACatchUpCanStart) {
  add_chain();
  project_.add(BatchSpec{.name = "fetch"});
  world_.on_start = [&](const Attempt& attempt) {
    if (attempt.record.job == "fetch") {
      world_.paths.insert("s3://b/feed_" + time::format_date(attempt.record.date));
    }
  };

  EXPECT_EQ(world_.tick(project_, "2027-01-09T12:00Z", "2027-01-05").size(), 12U);
}

TEST_F(WaitLimit, SparesWhatIsBehindARetry) {
  project_
      .add(BatchSpec{.name = "load",
                     .hooks = {{plan::Hook::Kind::Retrial, {{"count", "2"}, {"interval", "9"}}}}})
      .add(BatchSpec{.name = "sum", .needs = {{"load"}, {"sum", -1}}});
  world_.failures["load_2027-01-05"] = 1;
  EXPECT_EQ(successes_of_late_worker("2027-01-05", "2027-01-10T09:00Z"), 10);
}

TEST_F(WaitLimit, SparesWhatIsBehindAThrottle) {
  project_.add(CoordinatorSpec{.name = "first", .actions = 6, .output = "a"})
      .add(CoordinatorSpec{.name = "second",
                           .actions = 6,
                           .controls = {.throttle = 1},
                           .inputs = {"a"},
                           .output = "b"})
      .add(CoordinatorSpec{.name = "third", .actions = 6, .inputs = {"b"}});
  for (int index = 0; index < 6; ++index) {
    world_.paths.insert("/a/" + std::to_string(index) + "/_SUCCESS");
    world_.paths.insert("/b/" + std::to_string(index) + "/_SUCCESS");
  }
  EXPECT_EQ(successes_of_late_worker("2027-01-01", "2027-01-02T09:00Z"), 18);
}

TEST_F(WaitLimit, SparesWhatIsBehindAFullPoolOrAnotherTicksRun) {
  project_.add(BatchSpec{.name = "hog", .priority = 0});
  add_chain();
  world_.paths = {"s3://b/feed_2027-01-05"};
  world_.set_time("2027-01-06T05:00Z");

  Runtime first(world_, project_);
  first.begin_tick("", 4);
  first.step();

  EXPECT_EQ(world_.tick(project_, "2027-01-06T05:00Z", "", 4), Ids{});
  first.proceed();
  EXPECT_EQ(world_.state("sum_2027-01-05"), State::Succeeded);
}

TEST_F(WaitLimit, BeginsAnewWithARerunOrABackfill) {
  add_chain();
  world_.tick(project_, "2027-01-06T05:00Z");
  world_.rerun("load_2027-01-05");
  world_.enter(project_, "2027-01-01");

  world_.tick(project_, "2027-01-06T05:59Z");
  EXPECT_EQ(world_.state("sum_2027-01-01"), State::Waiting);
  EXPECT_EQ(world_.state("load_2027-01-05"), State::Waiting);
  world_.tick(project_, "2027-01-06T06:01Z");
  EXPECT_EQ(world_.state("sum_2027-01-01"), State::TimedOut);
  EXPECT_EQ(world_.state("load_2027-01-05"), State::TimedOut);
}

TEST_F(WaitLimit, IsNotRunOutByAFailureToLook) {
  add_chain();
  world_.is_probe_broken = true;
  world_.tick(project_, "2027-01-06T05:00Z");
  EXPECT_EQ(world_.state("load_2027-01-05"), State::Waiting);
  EXPECT_EQ(world_.state("sum_2027-01-05"), State::Waiting);
}

}  // namespace
}  // namespace pwc::scheduler::testing
