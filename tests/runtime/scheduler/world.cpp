#include "tests/runtime/scheduler/world.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "compiler/backend/plan/plan_writer.h"
#include "runtime/store/sqlite_store.h"

namespace pwc::scheduler::testing {

World::World() {
  // A memory file system makes the many syncs free.
  const bool has_memory = std::filesystem::is_directory("/dev/shm");
  std::string name =
      (has_memory ? "/dev/shm" : std::filesystem::temp_directory_path()) / "pwc-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    throw std::runtime_error("cannot make " + name);
  }

  folder_ = name;
  set_time("2027-06-01T00:00Z");
}

World::~World() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::unique_ptr<store::Store> World::open_store() const {
  return store::open_sqlite(store_file());
}

Record World::record(const std::string& id) const {
  if (const std::optional<Record> found = open_store()->find(id, store::all_dates)) {
    return *found;
  }
  throw std::runtime_error(id + " is not registered");
}

Ids World::run(const Project& project, const std::string& dates, const Policy& policy) {
  Runtime runtime(*this, project);
  runtime.begin_run(dates, policy);
  runtime.proceed();
  return runtime.started;
}

Ids World::tick(const Project& project, const std::string& now, const std::string& since,
                std::size_t slots) {
  set_time(now);

  Runtime runtime(*this, project);
  runtime.begin_tick(since, slots);
  runtime.proceed();
  if (!runtime.scheduler().is_done()) {
    throw std::runtime_error("the tick does not end");
  }
  return runtime.started;
}

void World::play(std::initializer_list<Runtime*> runtimes, Duration duration) {
  constexpr Duration stride(100);
  constexpr int steps_a_stride = 3;

  for (const Time end = time + duration; time < end; time += stride) {
    for (Runtime* runtime : runtimes) {
      for (int step = 0; step < steps_a_stride; ++step) {
        runtime->step();
      }
    }
  }
}

void World::enter(const Project& project, const std::string& dates) {
  Runtime(*this, project).enter(dates);
}

void World::rerun(const std::string& id) const {
  const Record run = record(id);
  const auto store = open_store();
  store::Transaction transaction(*store);
  store->update(run.row, run.progress, store::restarted(run.progress, {time}));
  transaction.commit();
}

void World::stop(const std::string& id) const {
  const Record run = record(id);
  Progress progress = run.progress;
  progress.is_stopping = true;
  progress.note = "stopped by an operator";

  const auto store = open_store();
  store::Transaction transaction(*store);
  store->update(run.row, run.progress, progress);
  transaction.commit();
}

void World::set_paused(const std::string& job, bool is_paused) const {
  const auto store = open_store();
  store::Transaction transaction(*store);
  JobTable table(*store);

  JobRecord changed = *table.job(job);
  changed.is_paused = is_paused;
  table.put(std::move(changed));
  table.save(*store);
  transaction.commit();
}

void World::provide(const std::string& job, const std::string& product) const {
  const auto store = open_store();
  store::Transaction transaction(*store);
  store->provisions().add(JobTable(*store).job(job)->project, product, time);
  transaction.commit();
}

Runtime::Runtime(World& world, const Project& project)
    : store(world.open_store()),
      world_(world),
      plan_file_(backend::encode_plan(project.plan())),
      version_{project.plan(), plan_file_, {"host", "/" + project.plan().project + "jobs.plan"}} {}

ChosenRuns Runtime::choose(const std::string& dates) const {
  const time::DateRange range = time::parse_dates(dates).value_or(time::DateRange());
  return {list_runs(version_.plan, range), range.first};
}

void Runtime::enter(const std::string& dates) {
  Registrar(version_, store).enter(choose(dates), {}, world_.time);
}

void Runtime::begin_work(std::size_t slots) {
  begin({}, {.timing = Timing::StartTime,
             .poll = std::chrono::seconds(1),
             .takes = [](const JobRecord& /*job*/) { return true; },
             .nodes = {{"node", slots}}});
}

void Runtime::begin_run(const std::string& dates, const Policy& policy) {
  const ChosenRuns choice = choose(dates);
  Registrar(version_, store).enter_or_restart(choice, world_.time);
  begin(choice.runs, policy);
}

void Runtime::begin_tick(const std::string& since, std::size_t slots) {
  Registrar(version_, store).enter_due({world_.time, time::parse_date(since)});
  begin({},
        {.slots = slots, .timing = Timing::Due, .waits = false, .takes = [](const JobRecord& job) {
           return job.is_ticked;
         }});
}

void Runtime::begin(const std::vector<plan::Run>& runs, const Policy& policy) {
  reloader_ = std::make_unique<SchedulerReloader>(
      policy, Services{world_, store, *this, *this, *this}, InitialRuns{&version_, runs});
}

void Runtime::step() {
  open_questions_.insert(open_questions_.end(), questions_.begin(), questions_.end());
  questions_.clear();

  for (const std::string& path : std::exchange(open_questions_, {})) {
    if (world_.unanswered.contains(path)) {
      open_questions_.push_back(path);
      continue;
    }

    const auto kind =
        world_.paths.contains(path) ? ProbeResult::Kind::Present : ProbeResult::Kind::Missing;
    ProbeResult probe_result = world_.is_probe_broken
                                   ? ProbeResult{ProbeResult::Kind::Failed, "no route"}
                                   : ProbeResult{kind};
    probe_result.is_costly = world_.is_remote(path);
    scheduler().saw({}, path, std::move(probe_result));
  }

  std::erase_if(jobs_, [&](const auto& entry) {
    const auto& [row, job] = entry;
    if (job.end <= world_.time) {
      scheduler().finished(row, job.outcome);
    }
    return job.end <= world_.time;
  });
  reloader_->step();
}

void Runtime::proceed(Duration limit) {
  const Time end = world_.time + limit;

  for (step(); !scheduler().is_done() && world_.time < end; step()) {
    Time next = questions_.empty() ? std::min(end, world_.time + reloader_->pause()) : world_.time;
    for (const auto& [row, job] : jobs_) {
      next = std::min(next, job.end);
    }
    world_.time = std::max(world_.time, next);
  }
}

void Runtime::start(Attempt attempt) {
  world_.on_start(attempt);
  started.push_back(attempt.record.id);

  const bool fails = world_.failures[attempt.record.id]-- > 0;
  jobs_[attempt.record.row] = {world_.time + world_.job_duration,
                               fails ? Outcome{Outcome::Kind::Failed, "exited"} : Outcome{}};
  most_at_once = std::max(most_at_once, jobs_.size());
}

void Runtime::reclaim(const Record& record) {
  world_.reclaimed.push_back(record.id);
  jobs_[record.row] = {world_.time + world_.job_duration, {Outcome::Kind::Stopped}};
}

void Runtime::stop(RowId row) {
  if (Job& job = jobs_.at(row); job.end > world_.time) {
    job = {world_.time, {Outcome::Kind::Stopped}};
  }
}

void Runtime::stop_all() {
  for (auto& [row, job] : jobs_) {
    job = {world_.time, {Outcome::Kind::Stopped, "was interrupted"}};
  }
}

void Runtime::notify(const Notification& notification, const Record& /*record*/) {
  world_.notifications.emplace_back(notification.kind, notification.has_succeeded);
}

void Runtime::look(ProbeId /*probe_id*/, std::vector<std::string> paths) {
  questions_.insert(questions_.end(), paths.begin(), paths.end());
  world_.looks.push_back(std::move(paths));
}

}  // namespace pwc::scheduler::testing
