#include "runtime/operations/stored_job.h"

#include <utility>

#include <fmt/core.h>

#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/similar_names.h"
#include "runtime/scheduler/job_table.h"
#include "runtime/scheduler/plan_version.h"

namespace pwc::operations {
namespace {

[[noreturn]] void refuse_job(store::Store& store, const scheduler::JobTable& job_table,
                             const std::string& name) {
  std::vector<std::string> names;
  for (const store::JobRecord& job : job_table.jobs()) {
    names.push_back(job.name);
  }

  const bool looks_like_id = date_in(name) || name.find('@') != std::string::npos;
  std::vector<std::string> similar =
      looks_like_id ? similar_ids(store, name) : std::vector<std::string>();
  throw Error(Error::Kind::NoSuchJob, fmt::format("the store has no job or run `{}`", name), "",
              similar.empty() ? similar_names(name, names) : std::move(similar));
}

}  // namespace

bool StoredJob::is_coordinator() const {
  return !templates.empty() &&
         std::holds_alternative<plan::Action>(plan.jobs[templates.front()].work);
}

StoredJob find_job(store::Store& store, const RunName& name) {
  const scheduler::JobTable job_table(store);

  std::optional<store::Record> run;
  const store::JobRecord* record = job_table.job(name.id);
  if (record == nullptr) {
    run = look_up_run(store, name);
    record = job_table.job(run ? run->job : name.id + "_{date}");
  }
  if (record == nullptr) {
    refuse_job(store, job_table, name.id);
  }

  StoredJob job{.record = *record,
                .shared_plan = scheduler::shared_stored_plan(store, record->plan),
                .run = std::move(run)};
  for (std::size_t index = 0; index < job.plan.jobs.size(); ++index) {
    const auto id = static_cast<plan::JobId>(index);
    if (job.plan.expressions.strings[job.plan.jobs[id].name] == record->name) {
      job.templates.push_back(id);
    }
  }
  return job;
}

}  // namespace pwc::operations
