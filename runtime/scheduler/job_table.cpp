#include "runtime/scheduler/job_table.h"

#include <algorithm>
#include <utility>

namespace pwc::scheduler {

void JobTable::refresh(store::Store& store) {
  projects_ = store.projects();
  saved_projects_ = projects_;

  if (const std::int64_t edition = store.edition(); std::exchange(edition_, edition) == edition) {
    return;
  }

  jobs_.clear();
  job_indexes_.clear();
  for (JobRecord& job : store.jobs()) {
    job_indexes_.emplace(job.name, jobs_.size());
    jobs_.push_back(std::move(job));
  }
}

const JobRecord* JobTable::job(const std::string& name) const {
  const auto found = job_indexes_.find(name);
  return found == job_indexes_.end() ? nullptr : &jobs_[found->second];
}

const ProjectRecord& JobTable::project(store::ProjectId id) const {
  const auto found = std::ranges::lower_bound(projects_, id, {}, &ProjectRecord::id);
  if (found == projects_.end() || found->id != id) {
    throw store::StoreError("the store is damaged: a job belongs to no project");
  }
  return *found;
}

store::ProjectId JobTable::unused_project_id() const {
  return store::ProjectId{projects_.empty() ? 1
                                            : static_cast<std::int64_t>(projects_.back().id) + 1};
}

void JobTable::put(JobRecord job) {
  const auto [entry, is_new] = job_indexes_.try_emplace(job.name, jobs_.size());
  if (is_new) {
    jobs_.emplace_back();
  }

  if (is_new || jobs_[entry->second] != job) {
    jobs_[entry->second] = std::move(job);
    changed_jobs_.insert(entry->second);
  }
}

void JobTable::put(ProjectRecord project) {
  remove(project.id);

  const auto place = std::ranges::lower_bound(projects_, project.id, {}, &ProjectRecord::id);
  projects_.insert(place, std::move(project));
}

void JobTable::remove(store::ProjectId id) {
  std::erase_if(projects_, [&](const ProjectRecord& project) { return project.id == id; });
}

void JobTable::save(store::Store& store) {
  // A tick's position moves on every minute, and that is no reason for runtimes to start afresh.
  const auto meaning_of = [](const ProjectRecord& project) {
    return std::pair(project.plan, project.tick ? project.tick->since.time : std::nullopt);
  };
  const bool has_same_meaning =
      std::ranges::equal(projects_, saved_projects_, {}, meaning_of, meaning_of);

  if (projects_ != saved_projects_) {
    store.set_projects(projects_);
    saved_projects_ = projects_;
  }

  if (!changed_jobs_.empty() || !has_same_meaning) {
    std::vector<JobRecord> changed;
    for (const std::size_t index : std::exchange(changed_jobs_, {})) {
      changed.push_back(jobs_[index]);
    }
    store.put_jobs(changed);
    edition_ = store.edition();
  }
}

}  // namespace pwc::scheduler
