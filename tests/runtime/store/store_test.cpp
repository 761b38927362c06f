// One suite for both stores. PWC_TEST_MYSQL names a database whose store it may wipe.

#include <array>
#include <cstdlib>
#include <thread>

#include <gmock/gmock.h>

#include "runtime/store/address.h"
#include "runtime/store/clocks.h"
#include "runtime/store/mysql_connection.h"

namespace pwc::store {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using Ids = std::vector<std::string>;

using namespace std::string_literals;

constexpr ProjectId own_project{1};

Record run_of(const std::string& id, time::Day date = 1, State state = State::Waiting) {
  return {.key = {date * time::seconds_per_day, id},
          .id = id,
          .job = "job",
          .date = date,
          .progress = {.state = state}};
}

Ids ids_of(const std::vector<Record>& records) {
  Ids ids;
  for (const Record& record : records) {
    ids.push_back(record.id);
  }
  return ids;
}

// Only a fault takes this long, however busy the machine is.
template <class Condition>
bool comes_true(Condition condition) {
  const Duration deadline = uptime() + std::chrono::minutes(2);
  while (!condition() && uptime() < deadline) {
    std::this_thread::sleep_for(Duration(10));
  }
  return condition();
}

class StoreTest : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    std::string folder = std::filesystem::temp_directory_path() / "pwc-test-XXXXXX";
    ASSERT_NE(::mkdtemp(folder.data()), nullptr);
    folder_ = folder;
    address_ = {.file = folder_ / "state.db"};

    if (GetParam() == "mysql") {
      const char* text = std::getenv("PWC_TEST_MYSQL");
      ASSERT_NE(text, nullptr) << "run this through tests/runtime/cli/mariadb.py";
      address_ = parse_address(text);
      Connection(address_.server.value_or(Server()))
          .run(
              "DROP TABLE IF EXISTS pwc_store, pwc_plans, pwc_jobs, pwc_runs, pwc_steps, "
              "pwc_leases, pwc_projects, pwc_removals");
    }

    store_ = open(address_);
    plan_ = define("plan", {.name = "job", .project = own_project});
  }

  void TearDown() override {
    store_.reset();
    std::filesystem::remove_all(folder_);
  }

  template <class Work>
  static void write(Store& store, Work work) {
    Transaction transaction(store);
    work();
    transaction.commit();
  }

  PlanId define(std::string_view file, JobRecord job) {
    write(*store_, [&] {
      job.plan = store_->keep_plan(file);
      store_->put_jobs({&job, 1});
    });
    return job.plan;
  }

  void put(const std::vector<Record>& records) {
    write(*store_, [&] { store_->put(records); });
  }

  Record get(const std::string& id) { return store_->find(id, all_dates).value_or(Record()); }

  void set_state(const std::string& id, State state) {
    const Record record = get(id);
    write(*store_,
          [&] { EXPECT_TRUE(store_->update(record.row, record.progress, {.state = state})); });
  }

  std::filesystem::path folder_;
  Address address_;
  std::unique_ptr<Store> store_;
  PlanId plan_{};
};

TEST_P(StoreTest, KeepsEveryFieldOfARecord) {
  Record record = run_of("name", -3);
  record.id = "name@7";
  record.progress = {.state = State::Running,
                     .is_requested = true,
                     .attempt = 2,
                     .failures = 1,
                     .owner = Owner{INT64_MAX},
                     .created = Time(Duration(-1)),
                     .retry_at = Time(Duration(2)),
                     .started = Time(Duration(3)),
                     .finished = Time(std::chrono::years(1000)),
                     .note = "note",
                     .command = std::string(100'000, 'c'),
                     .first_attempt = 4,
                     .host = "host",
                     .folder = "/folder",
                     .priority = -5,
                     .next_state = State::Suspended,
                     .is_from_tick = true};
  put({record, run_of("other")});

  record.row = get("name@7").row;
  EXPECT_EQ(open(address_)->find(record.key), record);

  const Record other = get("other");
  write(*store_, [&] { store_->update(other.row, other.progress, record.progress); });
  EXPECT_EQ(get("other").progress, record.progress);
}

TEST_P(StoreTest, TellsIdsApartByteForByte) {
  const Ids ids{"a", "A", "a ",   "ä", "日本語😀", "'); DROP TABLE pwc_runs; -- \\",
                "?", "%", "\xff", ""};
  for (const std::string& id : ids) {
    put({run_of(id)});
  }

  for (const std::string& id : ids) {
    EXPECT_EQ(get(id).key.name, id);
    EXPECT_EQ(store_->find(run_of(id).key), get(id));
  }
  EXPECT_EQ(store_->waiting().size(), ids.size());
}

TEST_P(StoreTest, FindsManyKeysAtOnce) {
  std::vector<Record> records;
  std::vector<RunKey> keys;
  for (int index = 0; index < 6000; ++index) {
    const Record record = run_of("run_" + std::to_string(index), index % 7 + index / 5900 * index);
    keys.push_back(record.key);
    if (index % 3 != 0) {
      records.push_back(record);
    }
  }
  keys.push_back(keys[1]);
  put(records);

  const std::vector<std::optional<Record>> found = store_->find_all(keys);
  ASSERT_EQ(found.size(), keys.size());
  for (std::size_t index = 0; index < 6000; ++index) {
    ASSERT_EQ(found[index].value_or(Record()).key, index % 3 == 0 ? RunKey() : keys[index]);
  }
  EXPECT_EQ(found.back(), found[1]);
  EXPECT_THAT(store_->find_all({}), IsEmpty());
}

TEST_P(StoreTest, ReplacesARecordInItsRow) {
  put({run_of("a")});
  Record record = get("a");
  write(*store_, [&] { store_->save_step(record.row, {.path = "step"}); });

  record.id = "b";
  record.date = 2;
  put({record, run_of("c")});

  EXPECT_EQ(store_->find(record.key), record);
  EXPECT_EQ(store_->steps(record.row).size(), 1U);
  EXPECT_THAT(ids_of(store_->waiting()), UnorderedElementsAre("b", "c"));
}

TEST_P(StoreTest, ListsRunsByDateAndByState) {
  put({run_of("z", 9, State::Failed), run_of("same", 9, State::Running), run_of("same", 5),
       run_of("y", 2, State::TimedOut), run_of("x", 5, State::Succeeded)});

  Ids ids;
  store_->for_each({3, 9}, [&](const Record& record) { ids.push_back(record.id); });
  EXPECT_THAT(ids, ElementsAre("same", "x", "z", "same"));

  EXPECT_EQ(get("same").date, 9);
  EXPECT_EQ(store_->find("same", {0, 8}).value_or(Record()).date, 5);
  EXPECT_EQ(store_->next_date(3), 5);
  EXPECT_EQ(store_->next_date(10), std::nullopt);
  EXPECT_EQ(store_->last_date(), 9);

  EXPECT_THAT(ids_of(store_->waiting()), ElementsAre("same"));
  EXPECT_THAT(ids_of(store_->running()), ElementsAre("same"));
  EXPECT_THAT(ids_of(store_->failures()), UnorderedElementsAre("y", "z"));
}

TEST_P(StoreTest, GivesTheRunsOfADateAFewAtATime) {
  put({run_of("c", 5), run_of("other", 6), run_of("a", 5), run_of("b", 5)});

  EXPECT_THAT(ids_of(store_->runs_after(5, RowId::None, 2)), ElementsAre("c", "a"));
  EXPECT_THAT(ids_of(store_->runs_after(5, get("a").row, 2)), ElementsAre("b"));
  EXPECT_THAT(store_->runs_after(5, get("b").row, 2), IsEmpty());
}

TEST_P(StoreTest, GivesStatesWithThePlacesOfTheirJobs) {
  define("plan", {.name = "added", .project = own_project});
  define("plan", {.name = "job", .project = own_project, .is_paused = true});

  Record added = run_of("b", 3, State::Failed);
  added.job = "added";
  put({run_of("a", 7, State::Succeeded), added, run_of("before", 2), run_of("after", 8)});

  const std::vector<JobRecord> jobs = store_->jobs();
  std::vector<std::tuple<time::Day, std::string, State>> states;
  store_->for_each_state({3, 7}, [&](const RunState& run) {
    states.emplace_back(run.date, jobs.at(run.job).name, run.state);
  });

  EXPECT_EQ(jobs.front().name, "job");
  EXPECT_THAT(states, ElementsAre(std::tuple(3, "added", State::Failed),
                                  std::tuple(7, "job", State::Succeeded)));
}

TEST_P(StoreTest, DropsAnUpdateFromAnOldAttempt) {
  put({run_of("a")});
  const RowId row = get("a").row;
  const Progress first{.state = State::Running, .attempt = 1};
  const Progress second{.state = State::Running, .attempt = 2};

  write(*store_, [&] {
    EXPECT_TRUE(store_->update(row, {}, first));
    EXPECT_FALSE(store_->update(row, {}, first));
    EXPECT_TRUE(store_->update(row, first, first));
    EXPECT_TRUE(store_->update(row, first, second));
    EXPECT_FALSE(store_->update(row, first, {.state = State::Succeeded}));
  });
  EXPECT_EQ(get("a").progress, second);
}

TEST_P(StoreTest, ForgetsAllOfATransactionThatIsNotCommitted) {
  const std::int64_t edition = store_->edition();
  {
    const Transaction transaction(*store_);
    store_->put_jobs(std::vector<JobRecord>{{.name = "job", .plan = store_->keep_plan("another")}});
    store_->put(std::vector{run_of("a")});
    EXPECT_THAT(open(address_)->waiting(), IsEmpty());
  }

  EXPECT_THAT(store_->waiting(), IsEmpty());
  EXPECT_EQ(store_->plan_file(store_->jobs().at(0).plan), "plan");
  EXPECT_EQ(store_->edition(), edition);
}

TEST_P(StoreTest, ShowsAReaderOneState) {
  const auto reader = open(address_);
  {
    const Transaction reading(*reader, Store::Access::Read);
    EXPECT_THAT(reader->waiting(), IsEmpty());
    put({run_of("a")});
    EXPECT_THAT(reader->waiting(), IsEmpty());
  }
  EXPECT_THAT(ids_of(reader->waiting()), ElementsAre("a"));
}

TEST_P(StoreTest, SkipsTheTurnOfAnotherWriter) {
  const auto other = open(address_);
  write(*store_, [&] { EXPECT_FALSE(other->try_begin()); });

  ASSERT_TRUE(other->try_begin());
  const Transaction transaction(*other, Transaction::Begun());
  EXPECT_FALSE(store_->try_begin());
}

TEST_P(StoreTest, GivesEachRunToOneOfManyClaimants) {
  constexpr int runs = 40;
  for (int index = 0; index < runs; ++index) {
    put({run_of(std::to_string(index))});
  }

  const auto claim_all = [&](Ids& claimed) {
    const auto store = open(address_);
    for (bool is_left = true; is_left;) {
      write(*store, [&] {
        const std::vector<Record> waiting = store->waiting();
        is_left = !waiting.empty();
        if (is_left) {
          EXPECT_TRUE(store->update(waiting[0].row, {}, {.state = State::Running}));
          claimed.push_back(waiting[0].id);
        }
      });
    }
  };

  std::array<Ids, 3> claimed;
  {
    const std::jthread first(claim_all, std::ref(claimed[0]));
    const std::jthread second(claim_all, std::ref(claimed[1]));
    claim_all(claimed[2]);
  }
  EXPECT_EQ(claimed[0].size() + claimed[1].size() + claimed[2].size(), std::size_t{runs});
}

TEST_P(StoreTest, ReportsWhatOthersHaveWritten) {
  put({run_of("old"), run_of("kept")});
  const auto watcher = open(address_);
  watcher->watch();
  EXPECT_THAT(watcher->changes(), IsEmpty());

  put({run_of("new")});
  set_state("old", State::Succeeded);
  EXPECT_THAT(ids_of(watcher->changes()), UnorderedElementsAre("new", "old"));

  write(*watcher, [&] { watcher->put(std::vector{run_of("own")}); });
  EXPECT_THAT(watcher->changes(), IsEmpty());

  write(*store_, [&] { store_->remove(get("own")); });
  set_state("kept", State::Failed);
  EXPECT_THAT(ids_of(watcher->changes()), ElementsAre("kept"));
}

TEST_P(StoreTest, KeepsAPlanOnceAndWhileSomethingRefersToIt) {
  const std::string binary = "\0\xff'\\"s + std::string(1 << 20, 'p');
  const std::int64_t edition = store_->edition();
  EXPECT_EQ(store_->find_plan("plan"), plan_);

  const PlanId second = define(binary, {.name = "job"});
  EXPECT_GT(store_->edition(), edition);
  EXPECT_EQ(define(binary, {.name = "other"}), second);
  EXPECT_TRUE(store_->plan_file(second) == binary);
  EXPECT_EQ(store_->plan_file(plan_), std::nullopt);

  write(*store_, [&] { store_->set_projects(std::vector<ProjectRecord>{{.plan = second}}); });
  define("third", {.name = "job"});
  define("third", {.name = "other"});
  EXPECT_EQ(store_->find_plan(binary), second);
}

TEST_P(StoreTest, HasAPlanInUseWhileAJobOfItHasWorkLeft) {
  put({run_of("a"), run_of("b")});
  set_state("a", State::Succeeded);
  EXPECT_THAT(store_->plans_in_use(), ElementsAre(plan_));

  define("plan", {.name = "job", .last_date = 1});
  EXPECT_THAT(store_->plans_in_use(), IsEmpty());

  define("plan", {.name = "job"});
  set_state("b", State::Succeeded);
  EXPECT_THAT(store_->plans_in_use(), IsEmpty());
}

TEST_P(StoreTest, KeepsEveryFieldOfProjectsAndJobs) {
  const auto time = [](int milliseconds) { return Time(Duration(milliseconds)); };
  const std::vector<ProjectRecord> projects{{own_project,
                                             "名",
                                             plan_,
                                             {"host", "/a.plan"},
                                             INT64_MIN,
                                             1,
                                             {-2, time(3)},
                                             TickPosition{{4, time(5)}, 6, time(7)}},
                                            {.id = ProjectId{2}, .plan = plan_}};
  const std::vector<JobRecord> jobs{
      {"job", own_project, plan_, "part", Beginning{8, time(9)}, true, time(10), 11},
      {.name = "Job", .plan = plan_}};

  put({run_of("a")});
  write(*store_, [&] {
    store_->set_projects(projects);
    store_->put_jobs(jobs);
  });

  EXPECT_EQ(open(address_)->projects(), projects);
  EXPECT_EQ(open(address_)->jobs(), jobs);
  EXPECT_EQ(get("a").job, "job");
}

TEST_P(StoreTest, KeepsTheLastOfEachStepInOrder) {
  put({run_of("a"), run_of("b")});
  const RowId row = get("a").row;

  write(*store_, [&] {
    store_->save_step(row, {.path = "first"});
    store_->save_step(row, {.path = "second"});
    store_->save_step(get("b").row, {.path = "first"});
    store_->save_step(row, {"first", State::Failed, 2, 1, Time(Duration(3)), Time(Duration(4)),
                            "code", "note", "command", "\0\xff"s});
  });

  const std::vector<StepRecord> steps = store_->steps(row);
  ASSERT_EQ(steps.size(), 2U);
  EXPECT_EQ(steps[0].path, "second");
  EXPECT_THAT(steps[1],
              ::testing::FieldsAre("first", State::Failed, 2, 1, Time(Duration(3)),
                                   Time(Duration(4)), "code", "note", "command", "\0\xff"s));
}

TEST_P(StoreTest, PrunesOneProjectsSuccessesAndNeverReusesARow) {
  define("plan", {.name = "foreign", .project = ProjectId{2}});
  Record foreign = run_of("foreign", 1, State::Succeeded);
  foreign.job = "foreign";

  put({run_of("failed", 1, State::Failed), run_of("recent", 5, State::Succeeded), foreign,
       run_of("old", 1, State::Succeeded)});
  const RowId row = get("old").row;
  const std::int64_t edition = store_->edition();

  write(*store_, [&] {
    store_->save_step(row, {.path = "step"});
    EXPECT_EQ(store_->prune(own_project, 1), 1);
    EXPECT_EQ(store_->prune(own_project, 1), 0);
  });
  put({run_of("new")});

  EXPECT_GT(store_->edition(), edition);
  EXPECT_EQ(store_->find("old", all_dates), std::nullopt);
  EXPECT_THAT(store_->steps(row), IsEmpty());
  EXPECT_GT(get("new").row, row);
  EXPECT_EQ(store_->last_date(own_project, 0), 5);
  EXPECT_EQ(store_->last_date(ProjectId{2}, 1), 1);
  EXPECT_EQ(store_->last_date(ProjectId{2}, 2), std::nullopt);
}

TEST_P(StoreTest, RemembersHowEachRunWasLastRemoved) {
  const auto removal_of = [&](const std::string& id) {
    return store_->removals(1).find(run_of(id).key);
  };
  put({run_of("done", 1, State::Succeeded), run_of("failed", 1, State::Failed),
       run_of("running", 1, State::Running)});

  define("plan", {.name = "job", .project = own_project, .last_date = 1});
  write(*store_, [&] { EXPECT_EQ(store_->prune(own_project, 1), 2); });
  EXPECT_EQ(removal_of("done"), Removal::Pruned);
  EXPECT_EQ(removal_of("failed"), Removal::Deleted);
  EXPECT_EQ(removal_of("running"), std::nullopt);
  EXPECT_EQ(store_->last_removal_day(), 1);

  put({run_of("done")});
  write(*store_, [&] { store_->remove(get("done")); });
  EXPECT_EQ(removal_of("done"), Removal::Deleted);
}

TEST_P(StoreTest, TakesAnOwnerForDeadOnlyOnceItIsGone) {
  Address brief = address_;
  if (brief.server) {
    brief.server->lease = std::chrono::seconds(1);
  }

  const auto lasting = open(address_);
  const Owner alive = lasting->self();
  const Owner gone = open(brief)->self();

  EXPECT_NE(alive, gone);
  EXPECT_TRUE(comes_true([&] { return !store_->is_alive(gone); }));
  EXPECT_TRUE(store_->is_alive(alive));
  EXPECT_TRUE(lasting->is_alive(alive));
  EXPECT_EQ(lasting->self(), alive);
}

INSTANTIATE_TEST_SUITE_P(Both, StoreTest, ::testing::Values("sqlite", "mysql"),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace pwc::store
