#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "runtime/store/store.h"

namespace pwc::scheduler {

using store::JobRecord;
using store::ProjectRecord;

// The table is a copy of a store's projects and jobs. A registration changes it and saves it, and a
// dry run only changes it.
class JobTable {
 public:
  // An empty table stands for a store that is not there yet.
  JobTable() = default;

  explicit JobTable(store::Store& store) { refresh(store); }

  // This brings the table in line with the store, within a transaction. It has no unsaved changes.
  // The jobs are many, so they are read only if the store has had a new edition.
  void refresh(store::Store& store);

  std::optional<std::int64_t> edition() const { return edition_; }

  // A record stays where it is until the next `refresh`.
  const std::deque<JobRecord>& jobs() const { return jobs_; }

  // The result is null for a job that the store does not know.
  const JobRecord* job(const std::string& name) const;

  const std::vector<ProjectRecord>& projects() const { return projects_; }

  const ProjectRecord& project(store::ProjectId id) const;

  store::ProjectId unused_project_id() const;

  // These add or replace.
  void put(JobRecord job);
  void put(ProjectRecord project);

  // No job is in it any more.
  void remove(store::ProjectId id);

  // Only what has changed is written, within a transaction.
  void save(store::Store& store);

 private:
  // This is the edition that the jobs were read from, or saved as.
  std::optional<std::int64_t> edition_;

  std::deque<JobRecord> jobs_;
  absl::flat_hash_map<std::string, std::size_t> job_indexes_;
  std::set<std::size_t> changed_jobs_;

  std::vector<ProjectRecord> projects_;
  std::vector<ProjectRecord> saved_projects_;
};

}  // namespace pwc::scheduler
