#include "runtime/operations/local_runtime.h"

#include <algorithm>
#include <utility>

#include "runtime/operations/error.h"
#include "runtime/process/log_folder.h"
#include "runtime/workflow/workflow_driver.h"

namespace pwc::operations {

scheduler::Policy on_this_host(scheduler::Policy policy, const Context& context,
                               const RunSettings& settings) {
  policy.slots = settings.slots;
  policy.backs_off = settings.backs_off;
  policy.host = process::host_name();

  // Files that are beside the store move with it.
  if (context.store.server || !context.store.files.empty()) {
    policy.folder = process::claim_folder(context.store);
  }
  return policy;
}

LocalRuntime::LocalRuntime(Setup setup, scheduler::InitialRuns initial_runs)
    : setup_(std::move(setup)),
      files_(setup_.context.store),
      watchdog_(setup_.store),
      tails_(setup_.store),
      notifier_(files_, setup_.loop, [this](const std::string& text) { warned(text); }),
      runner_(
          files_, setup_.loop, notifier_, watchdog_, tails_,
          workflow::workflow_drivers(setup_.loop, setup_.store, setup_.context.mounts),
          setup_.time_limit,
          [this](store::RowId row, scheduler::Outcome outcome) {
            scheduler().finished(row, std::move(outcome));
          },
          [this](const std::string& text) { warned(text); }),
      probe_(setup_.context.mounts, setup_.loop,
             [this](scheduler::ProbeId probe_id, const std::string& path,
                    scheduler::ProbeResult result) {
               scheduler().saw(probe_id, path, std::move(result));
             }),
      reloader_(setup_.policy, {setup_.clock, setup_.store, runner_, probe_, *this},
                std::move(initial_runs)) {
  setup_.loop.on_interrupt([this] { interrupt(); });

  if (setup_.record) {
    presence_.emplace(setup_.store, *setup_.record);
  }
  if (setup_.policy.applies_hooks) {
    alerting_.emplace(
        setup_.store, setup_.loop, setup_.clock, setup_.observer,
        alerts::Monitor::Settings{setup_.project, store::store_option(setup_.context.store),
                                  setup_.policy.slots});
  }
}

RunResult LocalRuntime::drive(const BeforeStep& before_step) {
  // An interrupt that came while the runs were read is seen before any of them starts.
  setup_.loop.wait({});
  for (step(before_step); !is_done(); step(before_step)) {
    setup_.loop.wait(pause());
  }

  finish_sending();
  if (const std::optional<std::string>& fault = scheduler().fault()) {
    throw Error(Error::Kind::SchedulerGaveUp, *fault);
  }
  if (presence_) {
    presence_->leave();
  }

  RunResult result{.tally = scheduler().tally(),
                   .saw_trouble = scheduler().saw_trouble(),
                   .was_interrupted = interrupts_ > 0,
                   .has_stopped_jobs = interrupts_ >= interrupts_to_stop_jobs(),
                   .dropped_runs = static_cast<std::int64_t>(scheduler().dropped_runs())};
  if (!result.was_interrupted) {
    result.is_crowded_out = scheduler().is_crowded_out();
    result.waits = list_waits(reloader_.graph(), setup_.policy.timing, setup_.clock.now());
  }
  return result;
}

bool LocalRuntime::is_done() {
  const bool stays = is_worker() && !setup_.policy.leaves_when_idle && !is_leaving();
  return !stays && scheduler().is_done();
}

store::Duration LocalRuntime::pause() {
  if (!next_call_ || is_leaving()) {
    return reloader_.pause();
  }
  return std::min(reloader_.pause(), *next_call_ - setup_.clock.now());
}

void LocalRuntime::step(const BeforeStep& before_step) {
  if (before_step && !is_leaving()) {
    next_call_ = before_step(scheduler());
  }
  watch_over_runs();

  // A worker takes its runs on as it steps, while the others have theirs from the start.
  if (is_worker()) {
    reloader_.step();
    report_assumptions();
  } else {
    report_assumptions();
    reloader_.step();
  }
  setup_.observer.stepped(scheduler().tally());
}

// A worker whose store is out of reach has enough to do with trying to reach it.
void LocalRuntime::watch_over_runs() {
  if (scheduler().needs_successor() || scheduler().fault()) {
    return;
  }

  tails_.save_gains();
  if (presence_) {
    presence_->renew(setup_.clock.now());
  }
  if (alerting_) {
    alerting_->step(reloader_.graph().catalog());
  }
}

void LocalRuntime::finish_sending() {
  if (alerting_) {
    alerting_->leave(reloader_.graph().catalog());
  }

  while ((notifier_.is_busy() || (alerting_ && alerting_->is_sending())) &&
         interrupts_ <= interrupts_to_stop_jobs()) {
    setup_.loop.wait(std::chrono::seconds(1));
    if (alerting_) {
      alerting_->deliver();
    }
  }
}

void LocalRuntime::report_assumptions() {
  if (const auto assumptions = reloader_.take_assumptions(); !assumptions.empty()) {
    setup_.observer.assumed(list_assumptions(reloader_.graph(), assumptions));
  }
}

void LocalRuntime::interrupt() {
  constexpr int last_interrupt = 4;

  if (++interrupts_ == 1) {
    setup_.observer.interrupted();
  } else if (interrupts_ == last_interrupt) {
    throw Error(
        Error::Kind::Interrupted,
        is_worker()
            ? "leaving; what is not recorded yet stays running in the store, and is repeated"
            : "leaving processes that do not end; their runs stay recorded as running");
  }

  if (interrupts_ < interrupts_to_stop_jobs()) {
    scheduler().drain();
  } else {
    scheduler().interrupt();
  }
}

void LocalRuntime::changed(const store::Record& record, store::State previous) {
  setup_.observer.changed(record, previous, files_);
  if (alerting_ && store::is_failure(record.progress.state)) {
    alerting_->note_failure(record);
  }
}

void LocalRuntime::warned(const std::string& text) {
  setup_.observer.warned(text);
}

}  // namespace pwc::operations
