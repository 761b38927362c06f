// A fake clock, fake jobs and fake data around real schedulers and a real store.

#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "runtime/scheduler/registrar.h"
#include "runtime/scheduler/scheduler_reloader.h"
#include "tests/runtime/scheduler/project.h"
#include "tests/runtime/scheduler/watched_store.h"

namespace pwc::scheduler::testing {

using Ids = std::vector<std::string>;

class Runtime;

class World final : public Clock {
 public:
  World();
  ~World() override;

  Time now() override { return time; }

  void set_time(const std::string& text) { time = store::to_time(instant_of(text)); }

  // Each is one runtime from start to exit, and gives the runs that it started.
  Ids run(const Project& project, const std::string& dates,
          const Policy& policy = {.waits = false});
  Ids tick(const Project& project, const std::string& now, const std::string& since = "",
           std::size_t slots = 1);

  // The runtimes step in turn while that time passes.
  void play(std::initializer_list<Runtime*> runtimes, Duration duration);

  // These change the store as the commands of an operator do.
  void enter(const Project& project, const std::string& dates);
  void rerun(const std::string& id) const;
  void stop(const std::string& id) const;
  void set_paused(const std::string& job, bool is_paused) const;
  void provide(const std::string& job, const std::string& product) const;

  std::filesystem::path store_file() const { return folder_ / "state.db"; }

  std::unique_ptr<store::Store> open_store() const;
  Record record(const std::string& id) const;

  State state(const std::string& id) const { return record(id).progress.state; }

  Time time;
  Duration job_duration = std::chrono::seconds(1);

  // How many more times each run fails.
  std::map<std::string, int> failures;

  std::set<std::string> paths;
  bool is_probe_broken = false;
  std::vector<Ids> looks;

  // Which paths take a client to look for, and which of them are not answered for now.
  std::function<bool(const std::string&)> is_remote = [](const std::string&) { return false; };
  std::set<std::string> unanswered;

  std::function<void(const Attempt&)> on_start = [](const Attempt&) {};
  std::vector<std::pair<Notification::Kind, bool>> notifications;
  Ids reclaimed;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;

 private:
  std::filesystem::path folder_;
};

// One process. Destroying it is a kill: it records nothing more, and its store's locks go.
class Runtime final : Runner, Probe, Observer {
 public:
  Runtime(World& world, const Project& project);

  void begin_run(const std::string& dates, const Policy& policy);
  void begin_tick(const std::string& since, std::size_t slots);
  void begin_work(std::size_t slots);
  void enter(const std::string& dates);

  // Hands over the answers that are due, and steps once.
  void step();

  // Steps, and moves the clock, until it is done or the time has passed.
  void proceed(Duration limit = std::chrono::hours(1));

  Scheduler& scheduler() { return reloader_->scheduler(); }

  WatchedStore store;
  Ids started;
  std::size_t most_at_once = 0;

 private:
  struct Job {
    Time end;
    Outcome outcome;
  };

  ChosenRuns choose(const std::string& dates) const;
  void begin(const std::vector<plan::Run>& runs, const Policy& policy);

  void start(Attempt attempt) override;
  void reclaim(const Record& record) override;
  void stop(RowId row) override;
  void stop_all() override;
  void notify(const Notification& notification, const Record& record) override;
  void look(ProbeId probe_id, std::vector<std::string> paths) override;

  ProbeId probe_for(const plan::Plan& /*plan*/) override { return {}; }

  void changed(const Record& /*record*/, State /*previous*/) override {}

  void warned(const std::string& text) override { world_.warnings.push_back(text); }

  void noted(const std::string& text) override { world_.notes.push_back(text); }

  World& world_;
  std::string plan_file_;
  PlanVersion version_;
  std::unique_ptr<SchedulerReloader> reloader_;
  std::map<RowId, Job> jobs_;
  std::vector<std::string> questions_;
  std::vector<std::string> open_questions_;
};

}  // namespace pwc::scheduler::testing
