#include "compiler/frontend/oozie/workflow/route.h"

#include <algorithm>

namespace pwc::frontend::oozie::workflow {
namespace {

Reach reach_of(const Node& node, bool is_by_success) {
  if (node.kind == Node::Kind::Kill) {
    return Reach::KillMessage;
  }
  return is_by_success ? Reach::Success : Reach::ErrorPath;
}

// What only a server can evaluate is no value that the job lacks.
bool lacks_value(const Step& decision) {
  return (!decision.obstacle || decision.has_mistake()) &&
         std::ranges::any_of(decision.parts,
                             [](const Part& part) { return !part.evaluated.is_known(); });
}

}  // namespace

Route::Route(const Graph& graph) : graph_(graph), arrivals_(graph.nodes.size()) {
  arrivals_.front() = {true, true, true};
}

void Route::take(Step& step) {
  const Node& node = *step.node;
  const Arrival here = arrivals_[&node - graph_.nodes.data()];
  step.reach = reach_of(node, here.is_by_success);
  step.is_in_doubt = !here.is_beyond_doubt;

  const bool is_sure = node.kind != Node::Kind::Decision || !lacks_value(step);
  const std::size_t ways_of_success = node.ways_of_success(step.next.size());

  for (std::size_t way = 0; way < step.next.size(); ++way) {
    Arrival& next = arrivals_[step.next[way]];
    next.is_reached = true;
    next.is_by_success |=
        here.is_by_success && way < ways_of_success && graph_.nodes[step.next[way]].can_succeed;
    next.is_beyond_doubt |= here.is_beyond_doubt && is_sure;
  }
}

std::vector<Reach> reaches_without_job(const Graph& graph) {
  std::vector<Reach> reaches(graph.nodes.size(), Reach::Never);
  Route route(graph);

  for (const std::size_t index : graph.order) {
    Step step{&graph.nodes[index]};
    std::ranges::transform(step.node->transitions, std::back_inserter(step.next),
                           &Transition::target);
    route.take(step);
    reaches[index] = step.reach;
  }
  return reaches;
}

}  // namespace pwc::frontend::oozie::workflow
