#include "runtime/cli/session.h"

#include <optional>

#include <fmt/core.h>

#include "runtime/cli/host_ports.h"
#include "runtime/cli/notes.h"

namespace pwc::run_cli {
namespace {

class Session {
 public:
  Session(const Options& options, const scheduler::Policy& policy, scheduler::Clock& clock,
          store::Store& store, const plan::Plan& plan, scheduler::Graph& graph)
      : clock_(clock),
        graph_(graph),
        host_(options, loop_, store, plan,
              [this]() -> scheduler::Scheduler& { return scheduler_; }),
        scheduler_(graph, policy, {clock, store, host_.runner, host_.probe, host_.printer}) {
    loop_.on_interrupt([this] { interrupt(); });
  }

  SessionResult drive(std::span<const plan::Run> runs, const MoreRuns& more, store::Duration poll) {
    scheduler_.adopt(runs);
    print_assumptions(graph_);

    // An interrupt that came while the runs were read is seen before any of them starts.
    loop_.wait({});
    store::Time next_poll = clock_.now() + poll;
    for (step(); !scheduler_.is_done(); step()) {
      loop_.wait(scheduler_.next_step() - clock_.now());

      if (more && clock_.now() >= next_poll && interrupts_ == 0 && !scheduler_.fault()) {
        take_on(more);
        next_poll = clock_.now() + poll;
      }
    }

    host_.printer.clear_line();
    while (host_.notifier.is_busy() && interrupts_ < 2) {
      loop_.wait(std::chrono::seconds(1));
    }

    if (const std::optional<std::string>& fault = scheduler_.fault()) {
      throw Failure(*fault);
    }
    return {scheduler_.tally(), scheduler_.saw_trouble(), interrupts_ > 0};
  }

 private:
  // A fault here must not orphan the jobs that are running.
  void take_on(const MoreRuns& more) {
    try {
      scheduler_.adopt(more());
      scheduler_.expect_data();
    } catch (const std::exception& error) {
      host_.printer.remark(fmt::format("cannot take on more runs for now: {}", error.what()));
    }
  }

  void step() {
    scheduler_.step();
    host_.printer.update(scheduler_.tally());
  }

  void interrupt() {
    constexpr int last_interrupt = 4;

    if (++interrupts_ == 1) {
      host_.printer.remark("interrupted: stopping the jobs; interrupt again to kill them");
    } else if (interrupts_ == last_interrupt) {
      host_.printer.clear_line();
      throw Failure("leaving processes that do not end; their runs stay recorded as running");
    }
    scheduler_.interrupt();
  }

  scheduler::Clock& clock_;
  scheduler::Graph& graph_;
  process::EventLoop loop_;
  HostPorts host_;
  scheduler::Scheduler scheduler_;
  int interrupts_ = 0;
};

}  // namespace

SessionResult run_session(const Options& options, const scheduler::Policy& policy,
                          scheduler::Clock& clock, store::Store& store, const plan::Plan& plan,
                          scheduler::Graph& graph, std::span<const plan::Run> runs,
                          const MoreRuns& more) {
  return Session(options, on_this_host(policy, options), clock, store, plan, graph)
      .drive(runs, more, policy.poll);
}

}  // namespace pwc::run_cli
