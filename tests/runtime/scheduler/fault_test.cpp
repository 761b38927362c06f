#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {
namespace {

constexpr const char* the_date = "2027-01-05";

// A random graph whose jobs check, as they start, what the store holds.
class Estate {
 public:
  Estate(World& world, int size, unsigned seed) : world_(world), reader_(world.open_store()) {
    std::mt19937 random(seed);

    for (int index = 0; index < size; ++index) {
      BatchSpec spec{.name = "j" + std::to_string(index)};
      for (int need = 0; need < 2 && index > 2; ++need) {
        spec.needs.push_back({"j" + std::to_string(random() % index)});
      }
      needs_[spec.name] = spec.needs;
      project.add(spec);
    }
    world_.on_start = [this](const Attempt& attempt) { check_start(attempt); };
  }

  Record record(const std::string& job) const {
    return reader_->find(job + "_" + the_date, store::all_dates).value_or(Record());
  }

  bool has_succeeded() const {
    return std::ranges::all_of(needs_, [&](const auto& job) {
      return record(job.first).progress.state == State::Succeeded;
    });
  }

  // From now on, these must not start again.
  void note_successes() {
    reader_->for_each(store::all_dates, [&](const Record& run) {
      if (run.progress.state == State::Succeeded) {
        succeeded_.insert(run.job);
      }
    });
  }

  Project project;
  const WatchedStore* watched = nullptr;

 private:
  void check_start(const Attempt& attempt) {
    const std::string& job = attempt.record.job;
    EXPECT_EQ(record(job).progress.state, State::Running) << job;
    EXPECT_FALSE(succeeded_.contains(job)) << job;

    for (const Dated& need : needs_[job]) {
      const Record producer = record(need.name);
      EXPECT_EQ(producer.progress.state, State::Succeeded) << job;
      EXPECT_FALSE(watched != nullptr && watched->unsynced_successes.contains(producer.row)) << job;
    }
  }

  World& world_;
  std::unique_ptr<store::Store> reader_;
  std::map<std::string, std::vector<Dated>> needs_;
  std::set<std::string> succeeded_;
};

TEST(Durability, ASuccessIsOnTheDiskBeforeItsConsumersStart) {
  World world;
  world.job_duration = Duration(1);
  Estate estate(world, 300, 1);

  Runtime runtime(world, estate.project);
  estate.watched = &runtime.store;
  runtime.begin_run(the_date, {.slots = 2});
  runtime.proceed();

  EXPECT_TRUE(estate.has_succeeded());
  EXPECT_TRUE(runtime.store.unsynced_successes.empty());
  EXPECT_LT(runtime.store.syncs, 40);
}

// Gives whether the failure was reached.
bool survives_failure_at(int write, bool is_lasting) {
  World world;
  Estate estate(world, 6, 2);
  bool has_failed = true;

  try {
    Runtime runtime(world, estate.project);
    runtime.store.first_failure = write;
    runtime.store.last_failure = is_lasting ? INT32_MAX : write;
    runtime.begin_run(the_date, {.slots = 2});
    runtime.proceed();

    EXPECT_TRUE(runtime.scheduler().is_done());
    has_failed = runtime.store.writes > write;
    EXPECT_EQ(runtime.scheduler().fault().has_value(), has_failed);

    // When the store comes back, no result is lost.
    for (const std::string& id : is_lasting ? Ids() : runtime.started) {
      EXPECT_EQ(world.state(id), State::Succeeded);
    }
  } catch (const store::StoreError&) {
    EXPECT_FALSE(world.open_store()->last_date()) << "a registration is all or nothing";
  }

  estate.note_successes();
  world.run(estate.project, the_date);
  EXPECT_TRUE(estate.has_succeeded());
  return has_failed;
}

TEST(Durability, EachWriteInTurnMayFail) {
  for (const bool is_lasting : {false, true}) {
    int write = 0;
    while (survives_failure_at(write, is_lasting)) {
      ++write;
    }
    EXPECT_GT(write, 30);
  }
}

TEST(Crash, RepeatsOnlyWhatWasRunningOnceItIsGone) {
  Project project;
  project.add(BatchSpec{.name = "done"})
      .add(BatchSpec{.name = "fails"})
      .add(BatchSpec{.name = "cut"});
  World world;
  world.failures["fails_2027-01-05"] = 1;

  auto runtime = std::make_unique<Runtime>(world, project);
  runtime->begin_run(the_date, {});
  runtime->proceed(Duration(2500));
  runtime.reset();

  EXPECT_EQ(world.run(project, the_date), Ids{"cut_2027-01-05"});
  EXPECT_EQ(world.reclaimed, Ids{"cut_2027-01-05"});
  EXPECT_EQ(world.record("cut_2027-01-05").progress.failures, 0);
}

TEST(Interrupt, RecordsStoppedRunsAsWaiting) {
  Project project;
  project.add(BatchSpec{.name = "a", .hooks = {{plan::Hook::Kind::SkipOnFail}}})
      .add(BatchSpec{.name = "b"});
  World world;

  Runtime runtime(world, project);
  runtime.begin_run(the_date, {});
  runtime.step();
  runtime.scheduler().interrupt();
  runtime.proceed();

  EXPECT_EQ(runtime.started, Ids{"a_2027-01-05"});
  EXPECT_EQ(world.state("a_2027-01-05"), State::Waiting);
  EXPECT_EQ(world.record("a_2027-01-05").progress.note, "was interrupted");
}

TEST(Sharing, ThreeRuntimesStartEachRunOnce) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    World world;
    Estate estate(world, 40, seed);
    std::vector<std::unique_ptr<Runtime>> runtimes;
    for (int count = 0; count < 3; ++count) {
      runtimes.push_back(std::make_unique<Runtime>(world, estate.project));
      runtimes.back()->begin_run(the_date, {.slots = 2});
    }

    std::mt19937 random(seed);
    const auto is_done = [](const auto& runtime) { return runtime->scheduler().is_done(); };
    for (int step = 0; step < 5000 && !std::ranges::all_of(runtimes, is_done); ++step) {
      runtimes[random() % runtimes.size()]->step();
      world.time += Duration(random() % 400);
    }

    std::size_t starts = 0;
    for (const auto& runtime : runtimes) {
      starts += runtime->started.size();
      EXPECT_EQ(runtime->scheduler().tally()[State::Succeeded], 40);
    }
    EXPECT_EQ(starts, 40);
  }
}

TEST(Sharing, AProducerThatIsSetBackHoldsAReadyConsumer) {
  Project project;
  project.add(BatchSpec{.name = "source"})
      .add(BatchSpec{.name = "busy"})
      .add(BatchSpec{.name = "sink", .needs = {{"source"}}});
  World world;

  Runtime runtime(world, project);
  runtime.begin_run(the_date, {});
  runtime.proceed(Duration(1500));

  const auto other = world.open_store();
  const Record source = world.record("source_2027-01-05");
  store::Transaction transaction(*other);
  other->update(source.row, source.progress, store::restarted(source.progress, {world.time}));
  transaction.commit();

  runtime.proceed();
  EXPECT_EQ(runtime.started,
            (Ids{"source_2027-01-05", "busy_2027-01-05", "source_2027-01-05", "sink_2027-01-05"}));
}

}  // namespace
}  // namespace pwc::scheduler::testing
