// Registrations that are too large for one transaction.

#include "runtime/scheduler/registrar.h"

#include <gmock/gmock.h>

#include "compiler/backend/plan/plan_writer.h"
#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {
namespace {

class LargeRegistration : public ::testing::Test {
 protected:
  static constexpr std::size_t runs_a_turn = 3;

  LargeRegistration()
      : file_(backend::encode_plan(
            project_.add(BatchSpec{"load"}).add(BatchSpec{"sum", {{"load"}}}).plan())),
        version_{project_.plan(), file_, {"host", "/jobs.plan"}},
        store_(world_.open_store()) {}

  ChosenRuns ten_days() const {
    const time::Day first = day_of("2027-01-01");
    return {list_runs(project_.plan(), {first, first + 9}), first};
  }

  Registrar registrar() { return {version_, store_, runs_a_turn}; }

  std::size_t registered() const { return world_.open_store()->waiting().size(); }

  World world_;
  Project project_;
  std::string file_;
  PlanVersion version_;
  WatchedStore store_;
};

TEST_F(LargeRegistration, LetsOthersWriteBetweenWholeDates) {
  std::vector<std::size_t> seen;
  store_.on_giving_way = [&] {
    EXPECT_TRUE(world_.open_store()->try_begin());
    seen.push_back(registered());
  };

  EXPECT_EQ(registrar().enter(ten_days(), {}, {}).added, 20U);
  EXPECT_THAT(seen, ::testing::ElementsAre(4, 8, 12, 16));
}

TEST_F(LargeRegistration, ChangesNothingIfALateRunIsUnknown) {
  ChosenRuns nine_days = ten_days();
  nine_days.runs.resize(18);
  registrar().enter(nine_days, {}, {});

  EXPECT_THROW(registrar().enter(ten_days(),
                                 {.known = RegistrationOptions::Known::Require, .priority = 5}, {}),
               std::runtime_error);
  EXPECT_EQ(world_.record("load_2027-01-01").progress.priority, std::nullopt);
}

TEST_F(LargeRegistration, IsFinishedByTheNextTickWhereverItWasCutOff) {
  const TickOptions options{store::to_time(instant_of("2027-01-11T00:00Z")), day_of("2027-01-01")};
  int cuts = 0;

  for (bool is_cut_off = true; is_cut_off; cuts += is_cut_off ? 1 : 0) {
    store_.first_failure = store_.writes + cuts;
    try {
      registrar().enter_due(options);
      is_cut_off = false;
    } catch (const store::StoreError&) {
      EXPECT_EQ(registered() % 4, 0U);
    }
  }

  EXPECT_GT(cuts, 5);
  EXPECT_EQ(registered(), 20U);
}

TEST_F(LargeRegistration, LeavesAJobTableThatIsReadAgainOnlyAfterAChange) {
  JobTable table = registrar().enter(ten_days(), {}, {}).job_table;
  const std::vector<JobRecord> jobs = store_.jobs();
  const int reads = store_.job_reads;

  table.refresh(store_);
  EXPECT_EQ(store_.job_reads, reads);
  EXPECT_THAT(table.jobs(), ::testing::ElementsAreArray(jobs));

  world_.run(Project().add(BatchSpec{"load"}), "2027-01-11");
  table.refresh(store_);
  EXPECT_TRUE(table.job("sum")->has_left());
}

}  // namespace
}  // namespace pwc::scheduler::testing
