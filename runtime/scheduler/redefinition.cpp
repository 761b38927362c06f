#include "runtime/scheduler/redefinition.h"

#include <algorithm>
#include <map>

#include "runtime/scheduler/catalog.h"
#include "runtime/scheduler/ports.h"

namespace pwc::scheduler {
namespace {

bool may_change_runs(const plan::Job& job) {
  const auto* batch = std::get_if<plan::Batch>(&job.work);
  return batch == nullptr || batch->state != plan::Batch::State::Wait;
}

// The plans that defined the jobs before. Each is read when it is first asked about.
class FormerPlans {
 public:
  explicit FormerPlans(store::Store& store) : store_(store) {}

  State first_state(store::PlanId id, const Record& record) {
    Former& former = plans_.try_emplace(id, store_, id).first->second;
    const std::optional<plan::Run> run = former.catalog.run_of(record);
    return run ? former.catalog.first_progress(*run).state : State::Waiting;
  }

 private:
  struct Former {
    Former(store::Store& store, store::PlanId id) : plan(stored_plan(store, id)), catalog(plan) {}

    plan::Plan plan;
    Catalog catalog;
  };

  store::Store& store_;
  std::map<store::PlanId, Former> plans_;
};

}  // namespace

void redefine_runs(const plan::Plan& plan, const Deployment& deployment, store::Store& store) {
  if (deployment.redefined().empty() || std::ranges::none_of(plan.jobs, may_change_runs)) {
    return;
  }

  Catalog catalog(plan);
  FormerPlans former_plans(store);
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
      record.progress = held(record.progress, planned).value_or(record.progress);

      if (record != known) {
        changed.push_back(std::move(record));
      }
    }
  }
  store.put(changed);
}

std::optional<Progress> held(const Progress& progress, const Progress& planned) {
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
