#include "runtime/plan/workflow.h"

#include <array>
#include <map>
#include <set>

namespace pwc::plan {
namespace {

enum class Errors : std::uint8_t { Left, Followed };

// A join is common if more than one of the fork's paths lead to it.
std::optional<NodeIndex> first_common_join(const Workflow& workflow, const Fork& fork,
                                           Errors errors) {
  // Each node is mapped to the paths that lead to it. Transitions go to later nodes, so the first
  // node has all of its paths.
  std::map<NodeIndex, std::set<std::size_t>> ahead;
  for (std::size_t path = 0; path < fork.paths.size(); ++path) {
    ahead[fork.paths[path]].insert(path);
  }

  while (!ahead.empty()) {
    const auto reached = ahead.extract(ahead.begin());
    const WorkflowNode& node = workflow.nodes[reached.key()];
    const std::set<std::size_t>& paths = reached.mapped();

    if (std::holds_alternative<Join>(node.kind) && paths.size() > 1) {
      return reached.key();
    }

    const auto* activity = std::get_if<Activity>(&node.kind);
    for (const NodeIndex next : transitions_of(node)) {
      if (errors == Errors::Followed || activity == nullptr || next == activity->on_ok) {
        // Two paths tell as much as all of them.
        ahead[next].insert({*paths.begin(), *paths.rbegin()});
      }
    }
  }
  return std::nullopt;
}

}  // namespace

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

// An inner fork may end at its outer fork's join, so a join cannot be told by counting forks.
std::vector<std::optional<NodeIndex>> joins_of(const Workflow& workflow) {
  std::vector<std::optional<NodeIndex>> joins(workflow.nodes.size());

  for (std::size_t index = 0; index < joins.size(); ++index) {
    if (const auto* fork = std::get_if<Fork>(&workflow.nodes[index].kind)) {
      const std::optional<NodeIndex> join = first_common_join(workflow, *fork, Errors::Left);
      joins[index] = join ? join : first_common_join(workflow, *fork, Errors::Followed);
    }
  }
  return joins;
}

std::string_view name_of(FileOperation::Kind kind) {
  constexpr std::array names{"delete", "mkdir", "move", "chmod", "chgrp", "touchz", "setrep"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace pwc::plan
