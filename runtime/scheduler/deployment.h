// A deployment is what the registration of a plan does to the projects and jobs of a store.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "runtime/scheduler/lineage.h"
#include "runtime/scheduler/notice.h"

namespace pwc::scheduler {

// One of these commands registers the plan.
enum class DeployedBy : std::uint8_t { Run, Register, Tick };

class Deployment {
 public:
  // This changes the job table, which is that of `store` unless that is null. With `chosen`, the
  // other jobs keep their definitions. It throws Refusal for projects that cannot be kept apart.
  Deployment(const PlanVersion& version, store::PlanId id, DeployedBy deployed_by,
             const std::optional<JobNames>& chosen, JobTable& job_table, store::Store* store);

  store::ProjectId project() const { return project_.id; }

  // The plan now defines these jobs.
  const std::vector<std::string>& jobs() const { return jobs_; }

  // Another plan defined these jobs before, and each comes with that plan.
  const absl::flat_hash_map<std::string, store::PlanId>& redefined() const { return redefined_; }

  // The beginning goes to the project if it is new, and to the jobs that have none yet.
  void begin(store::Beginning beginning);

  std::vector<Notice> notices() const;

  // The project gets what was provided to those that it was merged from or split off, and the
  // alerts of the former. The store is in a transaction that writes.
  void move_records(store::Store& store) const;

 private:
  // The scope says how much of its project the plan answers for.
  enum class Scope : std::uint8_t {
    Whole,   // it replaces the project's plan
    Part,    // it replaces what the same part was before
    OwnJobs  // it only redefines jobs
  };

  void create_project();
  Scope find_scope(DeployedBy deployed_by) const;
  void merge_projects();
  void absorb(const ProjectRecord& other, bool has_jobs_in_plan);
  bool may_stay_in(store::ProjectId project) const;
  void refuse_namesakes() const;
  void replace_plan();
  void count_turn();
  void define_jobs();
  void move_pauses();
  void retire_jobs(const std::function<bool(const JobRecord&)>& is_concerned);

  const PlanVersion& version_;
  store::PlanId plan_;
  const std::optional<JobNames>& chosen_;
  JobTable& job_table_;
  store::Store* store_;

  std::vector<std::string> names_;
  Lineage lineage_;
  Scope scope_ = Scope::Whole;

  ProjectRecord project_;
  bool is_new_project_ = false;
  std::optional<store::ProjectId> split_from_;
  std::vector<store::ProjectId> absorbed_;

  std::vector<std::string> jobs_;
  absl::flat_hash_map<std::string, store::PlanId> redefined_;
  std::vector<std::string> retired_;
};

// A project is called "the project `sales`", or is named by its plan file.
std::string describe_project(const ProjectRecord& project);

}  // namespace pwc::scheduler
