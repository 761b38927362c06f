#include "runtime/cli/session.h"

#include <optional>

#include <fmt/core.h>

#include "runtime/cli/output.h"
#include "runtime/cli/progress.h"
#include "runtime/process/data_probe.h"
#include "runtime/process/job_runner.h"
#include "runtime/scheduler/reasons.h"
#include "runtime/workflow/workflow_driver.h"

namespace pwc::run_cli {
namespace {

constexpr std::size_t max_notes = 10;

class Session {
 public:
  Session(const Options& options, const scheduler::Policy& policy, scheduler::Clock& clock,
          store::Store& store, const plan::Plan& plan, scheduler::Graph& graph)
      : clock_(clock),
        graph_(graph),
        files_(store::files_of(options.store)),
        printer_(files_, options.shows_output),
        warden_(store),
        notifier_(files_, loop_, [this](const std::string& text) { printer_.remark(text); }),
        runner_(files_, loop_, notifier_, warden_,
                workflow::workflow_drivers(loop_, store, options.mounts), options.time_limit,
                [this](store::RowId row, scheduler::Outcome outcome) {
                  scheduler_.finished(row, std::move(outcome));
                }),
        probe_(plan, options.mounts, loop_,
               [this](const std::string& path, scheduler::Sighting sighting) {
                 scheduler_.saw(path, std::move(sighting));
               }),
        scheduler_(graph, policy, {clock, store, runner_, probe_, printer_}) {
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

    printer_.clear_line();
    while (notifier_.is_busy() && interrupts_ < 2) {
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
      printer_.remark(fmt::format("cannot take on more runs for now: {}", error.what()));
    }
  }

  void step() {
    scheduler_.step();
    printer_.update(scheduler_.tally());
  }

  void interrupt() {
    constexpr int last_interrupt = 4;

    if (++interrupts_ == 1) {
      printer_.remark("interrupted: stopping the jobs; interrupt again to kill them");
    } else if (interrupts_ == last_interrupt) {
      printer_.clear_line();
      throw Failure("leaving processes that do not end; their runs stay recorded as running");
    }
    scheduler_.interrupt();
  }

  scheduler::Clock& clock_;
  scheduler::Graph& graph_;
  process::JobFiles files_;
  ProgressPrinter printer_;
  process::EventLoop loop_;
  process::Warden warden_;
  process::Notifier notifier_;
  process::JobRunner runner_;
  process::DataProbe probe_;
  scheduler::Scheduler scheduler_;
  int interrupts_ = 0;
};

// Empty when it waits only for other selected runs that wait too.
std::string root_of_wait(const scheduler::Graph& graph, scheduler::NodeId id,
                         scheduler::Timing timing, store::Time now) {
  if (std::optional<std::string> time = scheduler::time_reason(graph, id, timing, now)) {
    return *time;
  }
  if (graph[id].unmet_needs == 0) {
    return graph[id].progress.note;
  }

  const auto is_root = [&](scheduler::NodeId producer) {
    return !graph[producer].is_selected || graph[producer].progress.state != store::State::Waiting;
  };
  const std::vector<scheduler::Reason> reasons = scheduler::unmet_needs(graph, id, is_root);
  return reasons.empty() ? "" : reasons.front().text;
}

}  // namespace

scheduler::Policy on_this_host(scheduler::Policy policy, const Options& options) {
  policy.slots = options.slots;
  policy.host = process::host_name();

  // Files that are beside the store move with it.
  if (options.store.server || !options.store.files.empty()) {
    policy.folder = store::files_of(options.store);
  }
  return policy;
}

SessionResult run_session(const Options& options, const scheduler::Policy& policy,
                          scheduler::Clock& clock, store::Store& store, const plan::Plan& plan,
                          scheduler::Graph& graph, std::span<const plan::Run> runs,
                          const MoreRuns& more) {
  return Session(options, on_this_host(policy, options), clock, store, plan, graph)
      .drive(runs, more, policy.poll);
}

void print_assumptions(const scheduler::Graph& graph) {
  const std::span<const scheduler::ProductId> all = graph.assumptions();

  for (const scheduler::ProductId id : all.first(std::min(all.size(), max_notes))) {
    print_message("note: " + scheduler::describe_assumption(graph, id));
  }
  if (all.size() > max_notes) {
    print_message(fmt::format("note: and {} more that count as met", all.size() - max_notes));
  }
}

void print_waits(const scheduler::Graph& graph, scheduler::Timing timing, store::Time now) {
  std::optional<std::string> first_waiting;
  std::size_t shown = 0;

  for (std::size_t index = 0; index < graph.size() && shown < max_notes; ++index) {
    const auto id = static_cast<scheduler::NodeId>(index);
    if (!graph[id].is_selected || graph[id].progress.state != store::State::Waiting) {
      continue;
    }

    const std::string run = graph.catalog().id(graph[id].run);
    first_waiting = first_waiting.value_or(run);

    if (const std::string root = root_of_wait(graph, id, timing, now); !root.empty()) {
      print_message(fmt::format("note: {} {}", run, root));
      ++shown;
    }
  }

  if (first_waiting) {
    print_message(fmt::format("help: `pwc-run why {}` follows a wait to its root",
                              process::quote_words({*first_waiting})));
  }
}

}  // namespace pwc::run_cli
