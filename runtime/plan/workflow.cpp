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

// A fork's join is the one that a path comes to with the fewest errors, going past inner forks.
std::vector<std::optional<NodeIndex>> joins_of(const Workflow& workflow) {
  struct Way {
    std::optional<NodeIndex> join;
    std::size_t errors = 0;
  };

  const std::vector<WorkflowNode>& nodes = workflow.nodes;
  std::vector<Way> ways(nodes.size());
  std::vector<std::optional<NodeIndex>> joins(nodes.size());

  for (auto index = static_cast<NodeIndex>(nodes.size()); index-- > 0;) {
    const auto* activity = std::get_if<Activity>(&nodes[index].kind);
    Way& best = ways[index];

    for (const NodeIndex next : transitions_of(nodes[index])) {
      Way way = ways[next];
      way.errors += activity != nullptr && next != activity->on_ok ? 1 : 0;

      if (way.join && (!best.join || way.errors < best.errors)) {
        best = way;
      }
    }

    if (std::holds_alternative<Join>(nodes[index].kind)) {
      best = {index};
    } else if (std::holds_alternative<Fork>(nodes[index].kind) && best.join) {
      joins[index] = best.join;
      best = ways[std::get<Join>(nodes[*best.join].kind).next];
    }
  }
  return joins;
}

std::string_view name_of(FileOperation::Kind kind) {
  constexpr std::array names{"delete", "mkdir", "move", "chmod", "chgrp", "touchz", "setrep"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace pwc::plan
