#include "runtime/plan/workflow.h"

#include <array>

namespace pwc::plan {

std::vector<NodeIndex> transitions_of(const WorkflowNode& node) {
  if (const auto* activity = std::get_if<Activity>(&node.kind)) {
    return {activity->on_ok, activity->on_error};
  }
  if (const auto* fork = std::get_if<Fork>(&node.kind)) {
    return fork->paths;
  }
  if (const auto* join = std::get_if<Join>(&node.kind)) {
    return {join->next};
  }
  if (const auto* unrunnable = std::get_if<Unrunnable>(&node.kind)) {
    return unrunnable->transitions;
  }

  std::vector<NodeIndex> targets;
  if (const auto* decision = std::get_if<Decision>(&node.kind)) {
    for (const Decision::Case& branch : decision->cases) {
      targets.push_back(branch.target);
    }
    targets.push_back(decision->otherwise);
  }
  return targets;
}

std::string_view name_of(FileOperation::Kind kind) {
  constexpr std::array names{"delete", "mkdir", "move", "chmod", "chgrp", "touchz", "setrep"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace pwc::plan
