#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "runtime/operations/alerting.h"
#include "runtime/operations/context.h"
#include "runtime/operations/observer.h"
#include "runtime/operations/presence.h"
#include "runtime/operations/running.h"
#include "runtime/process/job_runner.h"
#include "runtime/process/probe_set.h"
#include "runtime/scheduler/scheduler_reloader.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {

class SystemClock final : public scheduler::Clock {
 public:
  store::Time now() override { return store::wall_time() + offset_; }

  // The clock goes on running from there.
  void set(store::Time time) { offset_ += time - now(); }

 private:
  store::Duration offset_{};
};

// This adds the slots to a policy, and where attempts run and leave their files.
scheduler::Policy on_this_host(scheduler::Policy policy, const Context& context,
                               const RunSettings& settings);

// This joins a scheduler to the processes and files of this host. It is the one loop of `run`,
// `tick` and `work`, which differ in their policies and in what they do between steps.
class LocalRuntime final : scheduler::Observer {
 public:
  // It is called before each step while the scheduler may start runs. It may give a time by which
  // it has to be called again.
  using BeforeStep = std::function<std::optional<store::Time>(scheduler::Scheduler&)>;

  struct Setup {
    const Context& context;
    store::Duration time_limit;
    scheduler::Policy policy;

    process::EventLoop& loop;
    scheduler::Clock& clock;
    store::Store& store;
    operations::Observer& observer;

    // It raises and delivers the alerts of this project, or else those of all.
    std::optional<store::ProjectId> project;

    // A tick or a worker keeps this record of itself in the store.
    std::optional<store::RuntimeRecord> record;
  };

  LocalRuntime(Setup setup, scheduler::InitialRuns initial_runs);

  // This steps until the scheduler is done. It throws Error if that had to give up.
  RunResult drive(const BeforeStep& before_step = {});

 private:
  scheduler::Scheduler& scheduler() { return reloader_.scheduler(); }

  bool is_worker() const { return setup_.policy.is_worker(); }

  // A worker's first interrupt lets its jobs end.
  int interrupts_to_stop_jobs() const { return is_worker() ? 2 : 1; }

  bool is_leaving() { return interrupts_ > 0 || scheduler().fault(); }

  bool is_done();
  store::Duration pause();
  void step(const BeforeStep& before_step);
  void watch_over_runs();
  void finish_sending();
  void report_assumptions();
  void interrupt();

  void changed(const store::Record& record, store::State previous) override;
  void warned(const std::string& text) override;

  void noted(const std::string& text) override { setup_.observer.noted(text); }

  Setup setup_;
  process::JobFiles files_;
  process::LeaseWatchdog watchdog_;
  process::TailKeeper tails_;
  process::Notifier notifier_;
  process::JobRunner runner_;
  process::ProbeSet probe_;
  scheduler::SchedulerReloader reloader_;
  std::optional<Presence> presence_;

  // There is none where hooks are left out.
  std::optional<Alerting> alerting_;

  std::optional<store::Time> next_call_;
  int interrupts_ = 0;
};

}  // namespace pwc::operations
