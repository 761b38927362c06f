#include "runtime/operations/workflow_graph.h"

#include <algorithm>
#include <map>

#include "runtime/operations/lookup.h"
#include "runtime/plan/describe.h"
#include "runtime/scheduler/plan_catalog.h"
#include "runtime/workflow/journal.h"
#include "runtime/workflow/step_try.h"

namespace pwc::operations {
namespace {

const plan::SubWorkflow* call_in(const plan::WorkflowNode& node) {
  if (const auto* activity = std::get_if<plan::Activity>(&node.kind)) {
    for (const plan::Operation& operation : activity->operations) {
      if (const auto* call = std::get_if<plan::SubWorkflow>(&operation)) {
        return call;
      }
    }
  }
  return nullptr;
}

WorkflowGraph::Node describe_node(const plan::WorkflowNode& node,
                                  const plan::Expressions& expressions) {
  constexpr std::array kinds{"end", "kill", "action", "decision", "fork", "join", "action"};

  WorkflowGraph::Node made{.name = expressions.strings[node.name],
                           .kind = kinds.at(node.kind.index()),
                           .calls_workflow = call_in(node) != nullptr};

  if (const auto* activity = std::get_if<plan::Activity>(&node.kind)) {
    made.type = expressions.strings[activity->type];
  } else if (const auto* unrunnable = std::get_if<plan::Unrunnable>(&node.kind)) {
    made.type = expressions.strings[unrunnable->type];
    made.obstacle = expressions.strings[unrunnable->reason];
    if (made.type == "decision") {
      made.kind = "decision";
      made.type.clear();
    }
  }
  return made;
}

WorkflowGraph::Edge::Kind kind_of_transition(std::string_view node, std::size_t index,
                                             std::size_t count) {
  using Kind = WorkflowGraph::Edge::Kind;

  if (node == "decision") {
    return index + 1 < count ? Kind::Case : Kind::Default;
  }
  return node == "action" && index == 1 ? Kind::Error : Kind::Next;
}

// A store has records only of actions and decisions, so the rest of the way is worked out from
// those. As in workflow::Journal, a record counts only if it is no older than the way to it.
class WorkflowReplay {
 public:
  WorkflowReplay(store::Store& store, const store::Record& run, const plan::Action& action,
                 const plan::Expressions& expressions)
      : action_(action), expressions_(expressions), run_state_(run.progress.state) {
    for (store::StepRecord& record : store::current_steps(store, run)) {
      records_.emplace(record.path, std::move(record));
    }
    for (Step& step : steps_of(store, run)) {
      steps_.emplace(step.path, std::move(step));
    }

    is_over_ = run_state_ != store::State::Waiting && run_state_ != store::State::Running &&
               run_state_ != store::State::Suspended;
    replay(0, 0);
  }

  // The result says whether the step calls a sub-workflow, which then takes the workflow's place.
  bool descend(const std::string& caller) {
    const auto node = std::ranges::find(graph_.nodes, caller, &WorkflowGraph::Node::name);
    if (node == graph_.nodes.end() || !node->calls_workflow) {
      return false;
    }

    const auto index = static_cast<std::size_t>(node - graph_.nodes.begin());
    const store::StepRecord* record = record_of(index);
    is_over_ = is_over_ || node->is_bypassed || node->state == store::State::Succeeded ||
               node->state == store::State::Failed;

    prefix_ = workflow::sub_workflow_prefix(
        record != nullptr ? *record : store::StepRecord{prefix_ + caller});
    replay(call_in(workflow_->nodes[index])->workflow, places_[index].since);
    return true;
  }

  const WorkflowGraph& graph() const { return graph_; }

 private:
  struct Place {
    // This is set once the run has come to the node, to the attempt in which it did.
    std::optional<std::int32_t> since;

    // The run may yet come here.
    bool is_ahead = false;

    // A join is passed once as many paths have come to it as have set out for it.
    std::size_t arrived = 0;
    std::size_t awaited = 1;
  };

  void replay(plan::WorkflowIndex index, std::optional<std::int32_t> since) {
    workflow_ = &action_.workflows[index];
    joins_ = plan::joins_of(*workflow_);
    places_.assign(workflow_->nodes.size(), {});
    graph_ = {};

    for (const plan::WorkflowNode& node : workflow_->nodes) {
      graph_.nodes.push_back(describe_node(node, expressions_));
    }

    const auto start = records_.find(prefix_);
    const bool has_begun = since && start != records_.end() && start->second.attempt >= *since;
    places_.front().since = has_begun ? std::optional(start->second.attempt) : std::nullopt;
    places_.front().is_ahead = true;

    for (std::size_t node = 0; node < places_.size(); ++node) {
      pass(node);
    }
  }

  const store::StepRecord* record_of(std::size_t index) const {
    const auto record = records_.find(prefix_ + graph_.nodes[index].name);
    const std::optional<std::int32_t> since = places_[index].since;
    return since && record != records_.end() && record->second.attempt >= *since ? &record->second
                                                                                 : nullptr;
  }

  void pass(std::size_t index) {
    WorkflowGraph::Node& node = graph_.nodes[index];
    Place& place = places_[index];

    // A deploy may have changed the way to a step since it ran.
    const auto step = steps_.find(prefix_ + node.name);
    if (!place.since && step != steps_.end() && step->second.is_of_last_attempt &&
        run_state_ != store::State::Waiting) {
      place.since = step->second.attempt;
    }

    if (record_of(index) != nullptr && step != steps_.end()) {
      node.step = step->second;
      node.state = step->second.state;
    } else if (place.since) {
      node.state = state_without_record(node, place);
    }
    node.is_bypassed = !node.state && (is_over_ || !(place.is_ahead || place.since));

    if (const auto* fork = std::get_if<plan::Fork>(&workflow_->nodes[index].kind);
        fork != nullptr && node.state && joins_[index]) {
      places_[*joins_[index]].awaited += fork->paths.size() - 1;
    }
    add_transitions(index);
  }

  std::optional<store::State> state_without_record(const WorkflowGraph::Node& node,
                                                   const Place& place) const {
    if (node.kind == "kill" || !node.obstacle.empty()) {
      return store::State::Failed;
    }
    if (node.kind == "join" && place.arrived < place.awaited) {
      return is_over_ ? std::nullopt : std::optional(store::State::Waiting);
    }
    if (node.kind == "action" || node.kind == "decision") {
      return std::nullopt;
    }
    return store::State::Succeeded;
  }

  void add_transitions(std::size_t index) {
    const plan::WorkflowNode& planned = workflow_->nodes[index];
    const WorkflowGraph::Node& node = graph_.nodes[index];
    const store::StepRecord* record = record_of(index);

    const bool is_open = !node.is_bypassed && node.state != store::State::Succeeded &&
                         node.state != store::State::Failed;
    const std::vector<plan::NodeIndex> targets = plan::transitions_of(planned);
    bool has_gone = false;

    for (std::size_t position = 0; position < targets.size(); ++position) {
      WorkflowGraph::Edge edge{index, targets[position],
                               kind_of_transition(node.kind, position, targets.size())};
      edge.is_taken = (!has_gone || node.kind == "fork") && takes(edge, record);
      has_gone = has_gone || edge.is_taken;

      const auto* decision = std::get_if<plan::Decision>(&planned.kind);
      if (decision != nullptr && position < decision->cases.size()) {
        edge.condition = plan::describe(expressions_, decision->cases[position].condition);
      }

      Place& target = places_[edge.to];
      target.is_ahead = target.is_ahead || is_open;
      if (edge.is_taken) {
        target.since = std::max(target.since, record != nullptr ? std::optional(record->attempt)
                                                                : places_[index].since);
        ++target.arrived;
      }
      graph_.edges.push_back(std::move(edge));
    }
  }

  bool takes(const WorkflowGraph::Edge& edge, const store::StepRecord* record) const {
    using Kind = WorkflowGraph::Edge::Kind;
    const std::optional<store::State> state = graph_.nodes[edge.from].state;

    if (edge.kind == Kind::Error) {
      return record != nullptr && state == store::State::Failed &&
             record->code != workflow::expression_error;
    }
    return state == store::State::Succeeded &&
           (edge.kind == Kind::Next || record->data == graph_.nodes[edge.to].name);
  }

  const plan::Action& action_;
  const plan::Expressions& expressions_;
  store::State run_state_;
  std::map<std::string, store::StepRecord> records_;
  std::map<std::string, Step> steps_;

  // These are of the workflow that is being replayed.
  const plan::Workflow* workflow_ = nullptr;
  std::string prefix_;
  bool is_over_ = false;
  std::vector<std::optional<plan::NodeIndex>> joins_;
  std::vector<Place> places_;
  WorkflowGraph graph_;
};

}  // namespace

std::optional<WorkflowGraph> workflow_graph(const Context& context, const RunName& name,
                                            const std::vector<std::string>& callers) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const store::Record record = find_run(*store, name);
  scheduler::PlanCatalog catalog(*store);
  const std::optional<plan::Run> run = catalog.run_of(record);

  const plan::Action* action = run ? catalog.action(*run) : nullptr;
  if (action == nullptr || action->workflows.empty()) {
    return callers.empty() ? std::optional(WorkflowGraph()) : std::nullopt;
  }

  WorkflowReplay replay(*store, record, *action, catalog.plan(*run).expressions);
  for (const std::string& caller : callers) {
    if (!replay.descend(caller)) {
      return std::nullopt;
    }
  }
  return replay.graph();
}

}  // namespace pwc::operations
