// `tick`: runs all that is due and can start.

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/job_list.h"
#include "runtime/cli/notes.h"
#include "runtime/cli/output.h"
#include "runtime/cli/plan_watcher.h"
#include "runtime/cli/session.h"
#include "runtime/cli/subject.h"
#include "runtime/cli/system_clock.h"
#include "runtime/cli/times.h"
#include "runtime/scheduler/reasons.h"
#include "runtime/scheduler/registrar.h"

namespace pwc::run_cli {
namespace {

class Tick {
 public:
  explicit Tick(const Options& options)
      : options_(options), watcher_(options), first_(watcher_.latest()) {
    if (!options.now.empty()) {
      const std::optional<store::Time> now = parse_time(options.now, first_->plan().zone);
      if (!now) {
        throw Failure(fmt::format("--now `{}` is not a time in ISO 8601, such as 2027-01-05T09:00Z",
                                  options.now));
      }
      clock_.set(*now);
    }
    if (!options.only.empty()) {
      only_ = read_job_list(options.only, first_->plan());
    }
  }

  Exit run() {
    const auto store = store::open(options_.store);
    const scheduler::Registration registration = watcher_.tick(*store, clock_.now());
    print_notes(registration.notes);
    project_ = registration.project;
    last_poll_ = clock_.now();

    scheduler::Policy policy{.timing = scheduler::Timing::Due,
                             .waits = false,
                             .takes = [this](const store::JobRecord& job) { return takes(job); }};
    if (options_.keeps_up) {
      policy.poll = options_.poll;
    }

    const SessionResult result =
        run_session(options_, policy, clock_, *store, first_->version(), {},
                    [this](scheduler::Scheduler& scheduler, ProgressPrinter& printer) {
                      keep_up(scheduler, printer);
                    });
    if (result.tally.total() > 0) {
      print_message(format_tally(result.tally));
    }

    if (options_.reports_failures) {
      report_failures(*store);
    }
    if (const auto expiry = describe_expiry(watcher_.latest()->plan(), clock_.now())) {
      print_message("error: " + *expiry);
      has_trouble_ = true;
    }
    return result.saw_trouble || result.was_interrupted || has_trouble_ ? Exit::NotSucceeded
                                                                        : Exit::Fine;
  }

 private:
  // The runs of every job are registered, so that those which are not chosen hold consumers back.
  bool takes(const store::JobRecord& job) const {
    return job.project == project_ && job.is_ticked && (!only_ || only_->contains(job.name));
  }

  // A fault here must not orphan the jobs that are running. It registers on a connection of its
  // own, since the scheduler hears only of what others write.
  void keep_up(scheduler::Scheduler& scheduler, ProgressPrinter& printer) {
    try {
      if (watcher_.reload()) {
        take_up_new_plan(scheduler, printer);
      } else if (is_time_to_poll()) {
        last_poll_ = clock_.now();
        announce_notes(watcher_.tick(*open_existing_store(options_), last_poll_).notes, printer);
        scheduler.expect_data();
      }
    } catch (const std::exception& error) {
      printer.warned(fmt::format("cannot take on more runs for now: {}", error.what()));
    }
  }

  bool is_time_to_poll() {
    return options_.keeps_up && watcher_.latest() == first_ &&
           std::chrono::abs(clock_.now() - last_poll_) >= options_.poll;
  }

  // A service that polls has to end, for its unit may have changed with the plan.
  void take_up_new_plan(scheduler::Scheduler& scheduler, ProgressPrinter& printer) {
    if (options_.keeps_up) {
      scheduler.stop_adopting();
    }

    try {
      const auto store = open_existing_store(options_);
      if (!is_deployed(*store)) {
        announce_notes(watcher_.tick(*store, clock_.now()).notes, printer);
      }
    } catch (const std::exception& error) {
      printer.warned(fmt::format("starting nothing more, since the plan has been replaced, and {}",
                                 error.what()));
      scheduler.drain();
      has_trouble_ = true;
    }
  }

  bool is_deployed(store::Store& store) const {
    const std::optional<store::PlanId> id = store.find_plan(watcher_.latest()->version().file);
    return std::ranges::any_of(store.projects(), [&](const store::ProjectRecord& project) {
      return project.id == project_ && project.plan == id;
    });
  }

  void report_failures(store::Store& store) {
    constexpr std::size_t max_shown = 3;

    const store::Transaction reading(store, store::Store::Access::Read);
    scheduler::PlanCatalog catalog(store, &first_->version());
    std::vector<store::Record> failures = store.failures();
    std::erase_if(failures, [&](const store::Record& record) {
      return !catalog.run_of(record) || !takes(*catalog.job_table().job(record.job));
    });
    std::ranges::stable_sort(failures, std::greater(), &store::Record::date);

    for (std::size_t index = 0; index < std::min(failures.size(), max_shown); ++index) {
      const store::Record& record = failures[index];
      print_message(fmt::format("{} {}", record.id, scheduler::describe_state(record.progress)));
    }
    if (failures.size() > max_shown) {
      print_message(fmt::format("and {} more; see `pwc-run status`", failures.size() - max_shown));
    }
    has_trouble_ = has_trouble_ || !failures.empty();
  }

  const Options& options_;
  PlanWatcher watcher_;
  std::shared_ptr<const LoadedPlan> first_;
  SystemClock clock_;
  std::optional<scheduler::JobNames> only_;

  store::ProjectId project_{};
  store::Time last_poll_;
  bool has_trouble_ = false;
};

}  // namespace

Exit tick(const Options& options) {
  return Tick(options).run();
}

}  // namespace pwc::run_cli
