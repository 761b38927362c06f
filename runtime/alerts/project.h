#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/scheduler/plan_catalog.h"
#include "runtime/store/outbox.h"

namespace pwc::alerts {

// This is a project as its alerts see it.
struct Project {
  store::ProjectId id{};

  // The name is empty unless a plan has given one.
  std::string name;

  // The plan has the project's settings.
  std::shared_ptr<const plan::Plan> plan;
  bool has_deadlines = false;

  // These are the channels of `[alerts]`.
  std::vector<store::Channel> channels;

  bool is_watched() const { return has_deadlines || !channels.empty(); }

  // An SLA's contacts get their mail even if the project has no `[alerts]`.
  std::vector<store::Channel> channels_to(const std::string& audience) const {
    return audience.empty() ? channels : std::vector{store::Channel::Mail};
  }

  bool sends_to(const std::string& audience) const { return !channels_to(audience).empty(); }
};

Project project_of(std::shared_ptr<const plan::Plan> plan);

// The result has one project of the catalog's store, or else all. Their plans are read within the
// catalog's transaction.
std::vector<Project> projects_in(scheduler::PlanCatalog& catalog,
                                 std::optional<store::ProjectId> only = std::nullopt);

}  // namespace pwc::alerts
