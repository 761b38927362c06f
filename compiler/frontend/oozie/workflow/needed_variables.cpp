#include "compiler/frontend/oozie/workflow/needed_variables.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>

namespace pwc::frontend::oozie::workflow {
namespace {

using Names = std::set<std::string>;
using VariableEffect = MissingVariable::Effect;

// The absence of any of these names fails every run that could otherwise succeed.
Names needed_on_every_branch(const Graph& graph, const std::vector<Step>& steps, Budget& budget) {
  std::vector<Names> needed(graph.nodes.size());

  for (std::size_t index = steps.size(); index-- > 0;) {
    const Step& step = steps[index];
    if (step.reach != Reach::Success) {
      continue;
    }

    Names& names = needed[step.node - graph.nodes.data()];
    const auto ways = std::span(step.next).first(step.node->ways_of_success(step.next.size()));
    for (const std::size_t next : ways) {
      budget.spend(cost::value * needed[next].size());
      names.insert(needed[next].begin(), needed[next].end());
    }
    for (const std::size_t next : ways) {
      if (step.node->kind == Node::Kind::Decision && graph.nodes[next].can_succeed) {
        std::erase_if(names, [&](const std::string& name) { return !needed[next].contains(name); });
      }
    }

    for (const MissingVariable& variable : step.missing) {
      if (variable.effect >= VariableEffect::FailsWorkflow) {
        names.insert(variable.name);
      }
    }
  }
  return needed.front();
}

VariableEffect effect_on_workflow(const MissingVariable& variable, const Step& step,
                                  const Names& needed) {
  if (variable.effect < VariableEffect::FailsWorkflow) {
    return variable.effect;
  }
  if (step.reach != Reach::Success) {
    return VariableEffect::FailsErrorPath;
  }
  return needed.contains(variable.name) ? VariableEffect::FailsWorkflow
                                        : VariableEffect::FailsBranch;
}

}  // namespace

std::vector<MissingVariable> missing_in(const Graph& graph, const std::vector<Step>& steps,
                                        Budget& budget) {
  if (std::ranges::all_of(steps, [](const Step& step) { return step.missing.empty(); })) {
    return {};
  }

  const Names needed = needed_on_every_branch(graph, steps, budget);
  std::vector<MissingVariable> missing;
  std::map<std::tuple<std::string, VariableEffect, const xml::Element*>, std::size_t> positions;

  for (const Step& step : steps) {
    for (MissingVariable variable : step.missing) {
      variable.effect = effect_on_workflow(variable, step, needed);
      if (step.is_in_doubt && variable.effect != VariableEffect::FailsWorkflow) {
        continue;
      }

      const auto [entry, is_new] =
          positions.try_emplace({variable.name, variable.effect, variable.call}, missing.size());
      if (is_new) {
        missing.push_back(std::move(variable));
      } else {
        missing[entry->second].add_use(variable);
      }
    }
  }
  return missing;
}

}  // namespace pwc::frontend::oozie::workflow
