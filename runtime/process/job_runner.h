#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "runtime/process/driver.h"
#include "runtime/process/event_loop.h"
#include "runtime/process/job_files.h"
#include "runtime/process/keeper_pool.h"
#include "runtime/process/lease_watchdog.h"
#include "runtime/process/leftover_killer.h"
#include "runtime/process/notifier.h"
#include "runtime/process/scripts.h"
#include "runtime/process/tail_keeper.h"
#include "runtime/scheduler/services.h"

namespace pwc::process {

// This runner runs attempts as processes of this host.
class JobRunner final : public scheduler::Runner {
 public:
  using OnWarning = std::function<void(const std::string&)>;
  using OnFinished = std::function<void(store::RowId, scheduler::Outcome)>;

  // `time_limit` is for runs that the plan sets none for. 0 is no limit.
  JobRunner(const JobFiles& files, EventLoop& loop, Notifier& notifier, LeaseWatchdog& watchdog,
            TailKeeper& tails, StartDriver start_driver, store::Duration time_limit,
            OnFinished on_finished, OnWarning on_warning);

  void start(scheduler::Attempt attempt) override;
  void reclaim(const store::Record& record) override;
  void stop(store::RowId row) override;
  void stop_all() override;
  void notify(const scheduler::Notification& notification, const store::Record& record) override;

 private:
  struct Job {
    store::Record record;
    std::shared_ptr<const plan::Plan> plan;
    std::filesystem::path log_path;
    std::vector<std::string> environment;
    std::optional<EventLoop::Timer> time_limit;
    std::shared_ptr<Redactor> redactor = std::make_shared<Redactor>();

    // The attempt stays here while it waits for what earlier ones have left to be gone.
    std::optional<scheduler::Attempt> postponed;

    // These are the commands of a PBC run. `script` is the one that was started last.
    std::vector<Script> scripts;
    std::size_t scripts_started = 0;
    Script script;

    // If any script has a secret, these are the same scripts with their secrets in them.
    std::vector<Script> revealed_scripts;

    // A coordinator action has this while its driver is at work.
    StopDriver stop_driver;

    // The leftovers are the processes that no keeper of this attempt has.
    ProcessTrees trees;
    std::optional<LeftoverKiller> leftovers;
    std::chrono::milliseconds time_spent_ending{};
    LostOutput loss;

    // Once the outcome is decided, all that remains is to see the processes out.
    std::optional<scheduler::Outcome> outcome;
    bool is_reclaimed = false;
    bool is_interrupted = false;
    bool is_hurried = false;
  };

  LeftoverKiller killer_for(std::vector<std::filesystem::path> logs) const;
  void await_earlier_attempts(Job& job);
  void begin(Job& job, scheduler::Attempt attempt);

  store::Duration time_limit_of(const Job& job) const;
  std::vector<std::string> environment_of(const Job& job, const plan::Run& run) const;

  // What `step` throws becomes the job's outcome.
  void guard(Job& job, const std::function<void()>& step);

  std::shared_ptr<ProcessTree> launch(Job& job, Command command, Streams streams,
                                      const std::filesystem::path& log,
                                      KeeperPool::OnReport on_report);
  static void render_scripts(Job& job, const plan::Batch& batch, plan::Moment moment);
  void start_next_script(Job& job);
  void fail_script(Job& job, const std::string& failure);
  void hand_to_driver(Job& job, scheduler::Attempt attempt);

  // A job whose lease has lapsed is stopped here.
  bool may_go_on(Job& job);

  void script_ended(Job& job, const Report& report);
  void conclude(Job& job, scheduler::Outcome outcome);
  void stop(Job& job, scheduler::Outcome outcome);
  void see_out(Job& job);

  // The result is true once nothing is left to wait for, and the call is repeated until then.
  bool end_processes(Job& job);

  const JobFiles& files_;
  EventLoop& loop_;
  Notifier& notifier_;
  LeaseWatchdog& watchdog_;
  TailKeeper& tails_;
  StartDriver start_driver_;
  store::Duration default_time_limit_;
  OnFinished on_finished_;
  OnWarning on_warning_;
  std::string start_folder_;
  KeeperPool keepers_;
  std::map<store::RowId, Job> jobs_;
};

}  // namespace pwc::process
