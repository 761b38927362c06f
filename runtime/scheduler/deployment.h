// What the registration of a plan does to the projects and jobs of a store.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "runtime/scheduler/release.h"
#include "runtime/scheduler/roster.h"

namespace pwc::scheduler {

// The command that registers it.
enum class Occasion : std::uint8_t { Run, Register, Tick };

class Deployment {
 public:
  // Changes the roster, which is that of `store` unless that is null. With `chosen`, the other jobs
  // keep their definitions. Throws std::runtime_error for projects that cannot be kept apart.
  Deployment(const Release& release, store::PlanId id, Occasion occasion,
             const std::optional<JobNames>& chosen, Roster& roster, store::Store* store);

  store::ProjectId project() const { return project_.id; }

  // The jobs that the plan now defines.
  const std::vector<std::string>& jobs() const { return jobs_; }

  // Those of them that another plan defined before, each with that plan.
  const absl::flat_hash_map<std::string, store::PlanId>& redefined() const { return redefined_; }

  // For the project if it is new, and for the jobs that have no beginning yet.
  void begin(store::Beginning beginning);

  // What an operator should know.
  std::vector<std::string> notes() const;

 private:
  struct Lineage;

  void found_project();
  bool replaces_plan(const Lineage& lineage, Occasion occasion) const;
  void refuse_namesakes(const Lineage& lineage, bool is_deploy) const;
  void absorb(const ProjectRecord& other, bool has_jobs_in_plan);
  void count_turn(const Lineage& lineage);
  void define_jobs(const Lineage& lineage, bool is_deploy);
  void retire_jobs(bool is_deploy);

  const Release& release_;
  store::PlanId plan_;
  const std::optional<JobNames>& chosen_;
  Roster& roster_;
  store::Store* store_;

  std::vector<std::string> names_;
  ProjectRecord project_;
  bool is_new_project_ = false;

  std::vector<std::string> jobs_;
  absl::flat_hash_map<std::string, store::PlanId> redefined_;
  std::vector<std::string> retired_;
};

// "the project `sales`", or by its plan file.
std::string describe_project(const ProjectRecord& project);

}  // namespace pwc::scheduler
