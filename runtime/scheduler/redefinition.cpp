#include "runtime/scheduler/redefinition.h"

#include <algorithm>
#include <map>

#include "runtime/scheduler/plan_catalog.h"
#include "runtime/scheduler/services.h"

namespace pwc::scheduler {
namespace {

bool may_change_runs(const plan::Job& job) {
  const auto* batch = std::get_if<plan::Batch>(&job.work);
  return batch == nullptr || batch->state != plan::Batch::State::Wait;
}

// These plans defined the jobs before. Each is read when it is first asked about.
class FormerPlans {
 public:
  explicit FormerPlans(store::Store& store) : store_(store) {}

  State first_state(store::PlanId id, const Record& record) {
    PlanCatalog& catalog = former(id).catalog;
    const std::optional<plan::Run> run = catalog.run_of(record);
    return run ? catalog.first_progress(*run).state : State::Waiting;
  }

  // The date is that of a coordinator's `end`.
  std::optional<time::Day> last_date(store::PlanId id, const std::string& name) {
    const auto& dates = former(id).last_dates;
    return dates.contains(name) ? std::optional(dates.at(name)) : std::nullopt;
  }

 private:
  struct Former {
    Former(store::Store& store, store::PlanId id) : plan(stored_plan(store, id)), catalog(plan) {
      for (const plan::Job& job : plan.jobs) {
        last_dates[plan.expressions.strings[job.name]] =
            plan::extent(plan.schedules[job.schedule], plan.zone).last;
      }
    }

    plan::Plan plan;
    PlanCatalog catalog;
    std::map<std::string, time::Day> last_dates;
  };

  Former& former(store::PlanId id) { return plans_.try_emplace(id, store_, id).first->second; }

  store::Store& store_;
  std::map<store::PlanId, Former> plans_;
};

// Ticks do not go back for them, since that could be years.
std::vector<Notice> notices_on_gaps(const plan::Plan& plan, const Deployment& deployment,
                                    const JobTable& job_table, FormerPlans& former_plans) {
  const std::optional<store::TickPosition>& tick = job_table.project(deployment.project()).tick;
  std::vector<Notice> notices;

  for (const plan::Job& job : plan.jobs) {
    const std::string& name = plan.expressions.strings[job.name];
    const auto former = deployment.redefined().find(name);
    if (!tick || former == deployment.redefined().end() ||
        !std::holds_alternative<plan::Action>(job.work)) {
      continue;
    }

    const time::DateRange planned = plan::extent(plan.schedules[job.schedule], plan.zone);
    const time::Day ended = former_plans.last_date(former->second, name).value_or(planned.last);
    const time::DateRange gap{std::max({ended, planned.first, tick->since.date}),
                              std::min(planned.last, tick->next - 1)};

    if (ended < planned.last && gap.first <= gap.last) {
      notices.push_back({Notice::Kind::ActionsLeftOut, {name}, gap});
    }
  }
  return notices;
}

void amend_unfinished_runs(const plan::Plan& plan, const Deployment& deployment,
                           FormerPlans& former_plans, store::Store& store) {
  PlanCatalog catalog(plan);
  std::vector<Record> changed;

  for (const std::vector<Record>& records : {store.running(), store.waiting()}) {
    for (const Record& known : records) {
      const auto former = deployment.redefined().find(known.job);
      const auto run =
          former == deployment.redefined().end() ? std::nullopt : catalog.run_of(known);
      if (!run) {
        continue;
      }

      Record record = catalog.record(*run);
      const Progress planned = std::exchange(record.progress, known.progress);
      record.row = known.row;

      // What an operator has released stays so, unless the source has changed its mind since.
      if (planned.state != State::Waiting && record.progress.is_requested) {
        record.progress.is_requested =
            former_plans.first_state(former->second, known) == planned.state;
      }
      record.progress = with_planned_hold(record.progress, planned).value_or(record.progress);

      if (record != known) {
        changed.push_back(std::move(record));
      }
    }
  }
  store.put(changed);
}

}  // namespace

std::vector<Notice> redefine_runs(const plan::Plan& plan, const Deployment& deployment,
                                  const JobTable& job_table, store::Store& store) {
  if (deployment.redefined().empty() || std::ranges::none_of(plan.jobs, may_change_runs)) {
    return {};
  }

  FormerPlans former_plans(store);
  amend_unfinished_runs(plan, deployment, former_plans, store);
  return notices_on_gaps(plan, deployment, job_table, former_plans);
}

std::optional<Progress> with_planned_hold(const Progress& progress, const Progress& planned) {
  if (planned.state == State::Waiting || progress.state != State::Waiting ||
      progress.is_requested) {
    return std::nullopt;
  }

  Progress result = progress;
  result.state = planned.state;
  result.note = planned.note;
  result.retry_at.reset();
  result.command.clear();
  return result;
}

}  // namespace pwc::scheduler
