#include "runtime/alerts/project.h"

#include <algorithm>
#include <utility>

#include "runtime/plan/deadlines.h"

namespace pwc::alerts {
namespace {

// A project that is ticked goes by the plan that it is ticked from, and not by a draft. Any other
// may be registered only ever in parts, each with the settings of its time, so the newest counts.
store::PlanId plan_with_settings(const scheduler::JobTable& job_table,
                                 const store::ProjectRecord& project) {
  store::PlanId newest = project.plan;
  if (!project.tick) {
    for (const store::JobRecord& job : job_table.jobs()) {
      if (job.project == project.id && !job.has_left()) {
        newest = std::max(newest, job.plan);
      }
    }
  }
  return newest;
}

}  // namespace

Project project_of(std::shared_ptr<const plan::Plan> plan) {
  Project project{.name = plan->project, .has_deadlines = plan::has_deadlines(*plan)};

  if (!plan->alerts.command.empty()) {
    project.channels.push_back(store::Channel::Command);
  }
  if (!plan->alerts.mail.empty()) {
    project.channels.push_back(store::Channel::Mail);
  }
  if (plan->alerts.webhook) {
    project.channels.push_back(store::Channel::Webhook);
  }

  project.plan = std::move(plan);
  return project;
}

std::vector<Project> projects_in(scheduler::PlanCatalog& catalog,
                                 std::optional<store::ProjectId> only) {
  std::vector<Project> projects;

  for (const store::ProjectRecord& record : catalog.job_table().projects()) {
    if (!only || record.id == *only) {
      const store::PlanId plan = plan_with_settings(catalog.job_table(), record);

      Project& project = projects.emplace_back(project_of(catalog.shared_plan(plan)));
      project.id = record.id;
      project.name = record.name;
    }
  }
  return projects;
}

}  // namespace pwc::alerts
