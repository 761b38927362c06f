// `worker`: runs whatever is registered in the store, until it is asked to stop.

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/daemon.h"
#include "runtime/cli/follower.h"
#include "runtime/cli/host_ports.h"
#include "runtime/cli/notes.h"
#include "runtime/cli/output.h"
#include "runtime/cli/system_clock.h"
#include "runtime/scheduler/scheduler_reloader.h"

namespace pwc::run_cli {
namespace {

scheduler::Policy worker_policy(const Options& options) {
  scheduler::Policy policy =
      on_this_host({.timing = scheduler::Timing::StartTime, .poll = options.poll}, options);

  policy.takes = [](const store::JobRecord& /*job*/) { return true; };
  policy.leaves_when_idle = options.until_idle;
  policy.nodes = options.nodes;
  if (policy.nodes.empty()) {
    policy.nodes.push_back({"default", options.slots});
  }
  if (!options.host.empty()) {
    policy.host = options.host;
  }
  return policy;
}

std::string describe_nodes(const std::vector<scheduler::WorkerNode>& nodes) {
  return absl::StrJoin(nodes, ", ", [](std::string* text, const scheduler::WorkerNode& node) {
    *text += fmt::format("{}={}{}", node.name, node.threads, node.takes_any ? "" : ":own");
  });
}

class Worker {
 public:
  Worker(const Options& options, std::optional<PidFile>& pid_file)
      : options_(options),
        pid_file_(pid_file),
        policy_(worker_policy(options)),
        store_(store::open(options.store)),
        host_(
            options, loop_, *store_, [this]() -> scheduler::Scheduler& { return scheduler(); },
            &clock_),
        follower_(options.plan.empty()
                      ? std::nullopt
                      : std::make_optional<Follower>(options, host_.printer, clock_.now())),
        reloader_(policy_, {clock_, *store_, host_.runner, host_.probe, host_.printer}) {
    loop_.on_interrupt([this] { interrupt(); });
  }

  Exit work() {
    host_.printer.announce(
        fmt::format("working on {} with {}", policy_.host, describe_nodes(policy_.nodes)));

    loop_.wait({});
    for (step(); !is_done(); step()) {
      loop_.wait(pause());
    }
    while (host_.notifier.is_busy() && interrupts_ < 3) {
      loop_.wait(std::chrono::seconds(1));
    }

    if (const std::optional<std::string>& fault = scheduler().fault()) {
      throw Failure(*fault);
    }
    if (interrupts_ > 0) {
      host_.printer.announce("stopped");
      return interrupts_ == 1 ? Exit::Fine : Exit::NotSucceeded;
    }

    print_waits(reloader_.graph(), policy_.timing, clock_.now());
    host_.printer.announce("idle");
    return scheduler().saw_trouble() ? Exit::NotSucceeded : Exit::Fine;
  }

 private:
  scheduler::Scheduler& scheduler() { return reloader_.scheduler(); }

  bool is_leaving() { return interrupts_ > 0 || scheduler().fault(); }

  bool is_done() { return (options_.until_idle || is_leaving()) && scheduler().is_done(); }

  store::Duration pause() {
    if (!follower_ || is_leaving()) {
      return reloader_.pause();
    }
    return std::min(reloader_.pause(), follower_->next_due() - clock_.now());
  }

  void step() {
    if (follower_ && !is_leaving()) {
      follower_->follow(clock_.now());
    }

    reloader_.step();
    announce_notes(notes_on(reloader_.graph(), reloader_.take_assumptions()), host_.printer);
    host_.printer.update(scheduler().tally());
  }

  void interrupt() {
    constexpr int last_interrupt = 4;

    if (++interrupts_ == 1) {
      if (pid_file_) {
        pid_file_->clear();
      }
      host_.printer.announce(
          "stopping once the running jobs have ended; interrupt again to stop them");
      scheduler().drain();
    } else if (interrupts_ < last_interrupt) {
      scheduler().interrupt();
    } else {
      throw Failure(
          "leaving; what is not recorded yet stays running in the store, and is repeated");
    }
  }

  const Options& options_;
  std::optional<PidFile>& pid_file_;
  scheduler::Policy policy_;
  SystemClock clock_;
  process::EventLoop loop_;
  std::unique_ptr<store::Store> store_;
  HostPorts host_;
  std::optional<Follower> follower_;
  scheduler::SchedulerReloader reloader_;
  int interrupts_ = 0;
};

}  // namespace

Exit worker(const Options& options) {
  std::optional<PidFile> pid_file;
  if (!options.pid_file.empty()) {
    pid_file.emplace(options.pid_file);
  }

  pid_t process = ::getpid();
  if (!options.detached_log.empty()) {
    // What would end it at once is said here, not in the log.
    store::open(options.store);
    if (!options.plan.empty()) {
      plan::read_plan(options.plan);
    }
    process = detach(options.detached_log, options.store.is_shared);
  }

  if (pid_file && process != 0) {
    pid_file->write(process);
  }
  if (process != 0 && process != ::getpid()) {
    print_message(fmt::format("started a worker as {}, with its log in {}", process,
                              options.detached_log.string()));
    return Exit::Fine;
  }
  return Worker(options, pid_file).work();
}

}  // namespace pwc::run_cli
