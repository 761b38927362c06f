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

namespace pwc::run_cli {
namespace {

constexpr store::Duration reconnect_interval(500);

scheduler::Policy worker_policy(const Options& options) {
  scheduler::Policy policy =
      on_this_host({.timing = scheduler::Timing::StartTime, .poll = options.poll}, options);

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

// The store as it stood once, and the scheduler that has followed it since.
struct Picture {
  Picture(const scheduler::Policy& policy, scheduler::Ports ports)
      : catalog(ports.store),
        history(&ports.store, store::all_dates.first),
        graph(catalog, history),
        scheduler(graph, policy, ports) {
    scheduler.adopt_all();
  }

  scheduler::Catalog catalog;
  scheduler::History history;
  scheduler::Graph graph;
  scheduler::Scheduler scheduler;
};

class Worker {
 public:
  Worker(const Options& options, std::optional<PidFile>& pid_file)
      : options_(options),
        pid_file_(pid_file),
        policy_(worker_policy(options)),
        store_(store::open(options.store)),
        host_(
            options, loop_, *store_, data_settings_,
            [this]() -> scheduler::Scheduler& { return scheduler(); }, &clock_) {
    loop_.on_interrupt([this] { interrupt(); });

    if (!options.plan.empty()) {
      follower_.emplace(options).follow(clock_.now());
    }
    redraw();
  }

  Exit work() {
    host_.printer.announce(
        fmt::format("working on {} with {}", policy_.host, describe_nodes(policy_.nodes)));

    loop_.wait({});
    for (step(); !is_done(); step()) {
      loop_.wait(next_step() - clock_.now());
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

    print_waits(picture_->graph, policy_.timing, clock_.now());
    host_.printer.announce("idle");
    return scheduler().saw_trouble() ? Exit::NotSucceeded : Exit::Fine;
  }

 private:
  scheduler::Scheduler& scheduler() { return picture_->scheduler; }

  bool is_leaving() { return interrupts_ > 0 || scheduler().fault(); }

  bool is_done() { return (options_.until_idle || is_leaving()) && scheduler().is_done(); }

  store::Time next_step() {
    store::Time next = scheduler().next_step();
    if (follower_ && !is_leaving()) {
      next = std::min(next, follower_->next_look());
    }
    return is_redrawn_ ? clock_.now() : next;
  }

  void step() {
    if (follower_ && !is_leaving()) {
      follow();
    }

    scheduler().step();
    if (const std::optional<std::string>& setback = scheduler().setback()) {
      report_setback(*setback);
    }

    is_redrawn_ = scheduler().is_stale() && !is_leaving() && try_to_redraw();
    host_.printer.update(scheduler().tally());
  }

  void follow() {
    try {
      if (follower_ && follower_->follow(clock_.now())) {
        follower_problem_.clear();
      }
    } catch (const std::exception& error) {
      if (std::exchange(follower_problem_, error.what()) != error.what()) {
        host_.printer.remark(fmt::format("cannot follow the plan for now: {}", error.what()));
      }
    }
  }

  bool try_to_redraw() {
    if (store::uptime() < next_redraw_) {
      return false;
    }

    try {
      redraw();
    } catch (const store::StoreError& error) {
      report_setback(error.what());
      return false;
    }

    if (!std::exchange(setback_, "").empty()) {
      host_.printer.announce("the store answers again");
    }
    return true;
  }

  void redraw() {
    const store::Transaction reading(*store_, store::Store::Access::Read);
    auto picture = std::make_unique<Picture>(
        policy_, scheduler::Ports{clock_, *store_, host_.runner, host_.probe, host_.printer});

    if (picture_) {
      picture->scheduler.succeed(scheduler());
    }
    picture_ = std::move(picture);

    // Where plans disagree, the latest counts.
    data_settings_ = {};
    for (const plan::Plan* plan : picture_->catalog.plans_in_use()) {
      auto& mounts = data_settings_.mounts;
      auto& probes = data_settings_.probes;
      auto& programs = data_settings_.programs;
      mounts.insert(mounts.end(), plan->mounts.begin(), plan->mounts.end());
      probes.insert(probes.begin(), plan->probes.begin(), plan->probes.end());
      programs.insert(programs.begin(), plan->programs.begin(), plan->programs.end());
    }
  }

  void report_setback(const std::string& reason) {
    next_redraw_ = store::uptime() + reconnect_interval;
    if (std::exchange(setback_, reason) != reason) {
      host_.printer.remark(reason + "; trying again");
    }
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

  // A plan with no jobs, which says how to look for the data of all plans.
  plan::Plan data_settings_;
  HostPorts host_;

  std::optional<Follower> follower_;
  std::unique_ptr<Picture> picture_;

  // Each trouble is reported once, however long it lasts.
  std::string setback_;
  std::string follower_problem_;

  store::Duration next_redraw_{};
  bool is_redrawn_ = false;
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
