#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>

#include "runtime/scheduler/scheduler_reloader.h"
#include "tests/runtime/scheduler/histories/model.h"
#include "tests/runtime/scheduler/project.h"
#include "tests/runtime/scheduler/watched_store.h"

namespace pwc::scheduler::testing {

// A plan file. The priority of its jobs tells the version of their sources.
struct Build {
  Build(const Sources& sources, const std::string& name, const std::string& path);

  Project project;
  std::string file;
  PlanVersion version;
};

// What all processes of a history share. A job's name begins with `a` or `b`, for its project.
struct Scene final : Clock {
  Time now() override { return time; }

  Model& model_of(const std::string& job) { return models.at(job.front() - 'a'); }

  bool chance(double probability) { return std::bernoulli_distribution(probability)(random); }

  std::mt19937_64 random;
  Time time;
  std::array<Model, 2> models;

  // The runs that ticks have started, and those whose processes were killed.
  std::set<RunName> from_ticks;
  std::map<RunName, int> abandoned_attempts;

  std::map<std::string, std::int64_t> counts;
};

// A real scheduler whose every start is held against the model. To destroy it is to kill it.
class Process final : Runner, Probe, Observer {
 public:
  static constexpr std::size_t slots = 2;

  Process(Scene& scene, std::unique_ptr<WatchedStore> store)
      : scene_(scene), store_(std::move(store)) {}

  void begin_run(std::shared_ptr<const Build> build, std::span<const plan::Run> runs,
                 std::set<RunName> names);
  void begin_tick(std::shared_ptr<const Build> build, store::ProjectId project, char letter);
  void begin_work();

  // Lets some of its jobs end, or all, and steps until nothing more follows from that.
  void advance(bool ends_all);

  bool has_jobs() const { return !jobs_.empty(); }

  // If it has, nothing is left that it should have started.
  bool has_ended();
  void require_nothing_left();

  // A run that it was given is no longer its business if that was ever out of the store or the
  // plan.
  void forget_lost_runs();

  void leave_attempts_behind();

  std::unique_ptr<WatchedStore> take_store();

 private:
  struct Job {
    RunName name;
    int attempt = 0;
    bool is_reclaimed = false;
  };

  void begin(Model::Driver driver, const Policy& policy, std::span<const plan::Run> runs);
  void end(RowId row, const Job& job);
  bool is_its_business(const RunName& name) const;
  bool yields_to_reservation(const RunName& name);

  void start(Attempt attempt) override;
  void reclaim(const Record& record) override;

  void stop(RowId /*row*/) override {}

  void stop_all() override {}

  void notify(const Notification& /*notification*/, const Record& /*record*/) override {}

  ProbeId probe_for(const plan::Plan& /*plan*/) override { return {}; }

  void look(ProbeId /*probe_id*/, std::vector<std::string> /*paths*/) override {}

  void changed(const Record& /*record*/, State /*previous*/) override {}

  void warned(const std::string& /*text*/) override {}

  Scene& scene_;
  std::unique_ptr<WatchedStore> store_;
  std::shared_ptr<const Build> build_;
  Model::Driver driver_ = Model::Driver::Worker;

  // What a `run` was given, and the project of a tick.
  std::set<RunName> given_;
  char letter_ = 0;

  std::optional<SchedulerReloader> reloader_;
  std::map<RowId, Job> jobs_;
};

}  // namespace pwc::scheduler::testing
