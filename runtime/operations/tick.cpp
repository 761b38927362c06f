#include "runtime/operations/tick.h"

#include <algorithm>
#include <utility>

#include "runtime/operations/job_list.h"
#include "runtime/operations/local_runtime.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/times.h"

namespace pwc::operations {
namespace {

class Tick {
 public:
  Tick(const Context& context, const TickRequest& request, Observer& observer)
      : context_(context),
        request_(request),
        observer_(observer),
        watcher_(request.plan),
        first_(watcher_.latest()) {
    if (!request.now.empty()) {
      clock_.set(require_time(request.now, first_->plan().zone));
    }
    if (!request.only.empty()) {
      only_ = read_job_list(request.only, first_->plan());
    }
  }

  TickResult run() {
    const auto store = store::open(context_.store);
    scheduler::Registration registration = watcher_.tick(*store, clock_.now());
    observer_.registered(registration);
    last_poll_ = clock_.now();

    project_ = registration.project;
    const scheduler::Policy policy = make_policy();
    TickResult result{run_jobs(*store, policy, std::move(registration.job_table))};

    result.was_plan_refused = was_plan_refused_;
    if (request_.lists_failures) {
      result.failures = list_failures(*store, policy);
    }
    result.expiry = watcher_.expiry(clock_.now());
    return result;
  }

 private:
  // The runs of every job are registered, so that those which are not chosen hold consumers back.
  scheduler::Policy make_policy() const {
    scheduler::Policy policy{.timing = scheduler::Timing::Due, .waits = false};

    policy.takes = [this](const store::JobRecord& job) {
      return job.project == project_ && job.is_ticked && (!only_ || only_->contains(job.name));
    };
    if (request_.keeps_up) {
      policy.poll = request_.settings.poll;
    }
    return on_this_host(std::move(policy), context_, request_.settings);
  }

  RunResult run_jobs(store::Store& store, const scheduler::Policy& policy,
                     scheduler::JobTable job_table) {
    process::EventLoop loop;
    const store::RuntimeRecord record{.kind = store::RuntimeRecord::Kind::Tick,
                                      .host = policy.host,
                                      .name = request_.only.string(),
                                      .project = project_,
                                      .slots = static_cast<std::int64_t>(policy.slots)};

    LocalRuntime runtime({context_, request_.settings.time_limit, policy, loop, clock_, store,
                          observer_, project_, record},
                         {.version = &first_->version(), .job_table = std::move(job_table)});

    return runtime.drive([this](scheduler::Scheduler& scheduler) {
      keep_up(scheduler);
      return std::nullopt;
    });
  }

  // A fault here must not orphan the jobs that are running. It registers on a connection of its
  // own, since the scheduler hears only of what others write.
  void keep_up(scheduler::Scheduler& scheduler) {
    try {
      if (watcher_.reload()) {
        take_up_new_plan(scheduler);
      } else if (is_time_to_poll()) {
        last_poll_ = clock_.now();
        observer_.registered(
            watcher_.tick(*open_existing_store(context_, store::Purpose::Write), last_poll_));
        scheduler.expect_data();
      }
    } catch (const std::exception& error) {
      observer_.tick_failed(FailedTick::Polling, error);
    }
  }

  bool is_time_to_poll() {
    return request_.keeps_up && watcher_.latest() == first_ &&
           std::chrono::abs(clock_.now() - last_poll_) >= request_.settings.poll;
  }

  // A service that polls has to end, for its unit may have changed with the plan.
  void take_up_new_plan(scheduler::Scheduler& scheduler) {
    if (request_.keeps_up) {
      scheduler.stop_adopting();
    }

    try {
      const auto store = open_existing_store(context_, store::Purpose::Write);
      if (!watcher_.is_deployed(*store, project_)) {
        observer_.registered(watcher_.tick(*store, clock_.now()));
      }
    } catch (const std::exception& error) {
      observer_.tick_failed(FailedTick::Replacing, error);
      scheduler.drain();
      was_plan_refused_ = true;
    }
  }

  std::vector<store::Record> list_failures(store::Store& store,
                                           const scheduler::Policy& policy) const {
    const store::Transaction reading(store, store::Store::Access::Read);
    scheduler::PlanCatalog catalog(store, &first_->version());

    std::vector<store::Record> failures = store.failures();
    std::erase_if(failures, [&](const store::Record& record) {
      return !catalog.run_of(record) || !policy.takes(*catalog.job_table().job(record.job));
    });
    std::ranges::stable_sort(failures, std::greater(), &store::Record::date);
    return failures;
  }

  const Context& context_;
  const TickRequest& request_;
  Observer& observer_;

  PlanWatcher watcher_;
  std::shared_ptr<const LoadedPlan> first_;
  SystemClock clock_;
  std::optional<scheduler::JobNames> only_;

  // A later version of the plan may be another project's, whose runs this tick does not take.
  store::ProjectId project_{};

  store::Time last_poll_;
  bool was_plan_refused_ = false;
};

}  // namespace

TickResult tick(const Context& context, const TickRequest& request, Observer& observer) {
  return Tick(context, request, observer).run();
}

}  // namespace pwc::operations
