#include "runtime/cli/session.h"

#include <optional>

#include "runtime/cli/host_ports.h"
#include "runtime/cli/notes.h"
#include "runtime/cli/output.h"
#include "runtime/scheduler/scheduler_reloader.h"

namespace pwc::run_cli {
namespace {

class Session {
 public:
  Session(const Options& options, const scheduler::Policy& policy, scheduler::Clock& clock,
          store::Store& store, const scheduler::PlanVersion& version,
          std::span<const plan::Run> runs)
      : clock_(clock),
        timing_(policy.timing),
        host_(options, loop_, store, [this]() -> scheduler::Scheduler& { return scheduler(); }),
        reloader_(policy, {clock, store, host_.runner, host_.probe, host_.printer}, &version,
                  runs) {
    loop_.on_interrupt([this] { interrupt(); });
  }

  SessionResult drive(const BeforeStep& before_step) {
    // An interrupt that came while the runs were read is seen before any of them starts.
    loop_.wait({});
    for (step(before_step); !scheduler().is_done(); step(before_step)) {
      loop_.wait(reloader_.pause());
    }

    host_.printer.clear_line();
    while (host_.notifier.is_busy() && interrupts_ < 2) {
      loop_.wait(std::chrono::seconds(1));
    }

    if (const std::optional<std::string>& fault = scheduler().fault()) {
      throw Failure(*fault);
    }
    if (interrupts_ == 0) {
      print_unfinished();
    }
    return {scheduler().tally(), scheduler().saw_trouble(), interrupts_ > 0,
            scheduler().dropped_runs() > 0};
  }

 private:
  scheduler::Scheduler& scheduler() { return reloader_.scheduler(); }

  void step(const BeforeStep& before_step) {
    if (before_step && interrupts_ == 0 && !scheduler().fault()) {
      before_step(scheduler(), host_.printer);
    }

    announce_notes(notes_on(reloader_.graph(), reloader_.take_assumptions()), host_.printer);
    reloader_.step();
    host_.printer.update(scheduler().tally());
  }

  void print_unfinished() {
    if (const auto dropped = static_cast<std::int64_t>(scheduler().dropped_runs()); dropped > 0) {
      print_notes(
          {"left out, since deleted or no longer in the project: " + counted(dropped, "run")});
    }
    if (scheduler().is_crowded_out()) {
      print_notes({"other ticks have all the slots (-j), and take on the runs that can start"});
    }
    print_waits(reloader_.graph(), timing_, clock_.now());
  }

  void interrupt() {
    constexpr int last_interrupt = 4;

    if (++interrupts_ == 1) {
      host_.printer.warned("interrupted: stopping the jobs; interrupt again to kill them");
    } else if (interrupts_ == last_interrupt) {
      host_.printer.clear_line();
      throw Failure("leaving processes that do not end; their runs stay recorded as running");
    }
    scheduler().interrupt();
  }

  scheduler::Clock& clock_;
  scheduler::Timing timing_;
  process::EventLoop loop_;
  HostPorts host_;
  scheduler::SchedulerReloader reloader_;
  int interrupts_ = 0;
};

}  // namespace

SessionResult run_session(const Options& options, const scheduler::Policy& policy,
                          scheduler::Clock& clock, store::Store& store,
                          const scheduler::PlanVersion& version, std::span<const plan::Run> runs,
                          const BeforeStep& before_step) {
  return Session(options, on_this_host(policy, options), clock, store, version, runs)
      .drive(before_step);
}

}  // namespace pwc::run_cli
