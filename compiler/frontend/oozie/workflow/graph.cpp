#include "compiler/frontend/oozie/workflow/graph.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie::workflow {
namespace {

constexpr std::size_t max_name_length = 128;

// Each suggestion takes a search of all the nodes.
constexpr std::size_t max_suggestions = 50;

// The names are in the order of `Node::Kind`.
constexpr auto node_elements =
    std::to_array<std::string_view>({"start", "end", "kill", "decision", "fork", "join", "action"});

std::vector<const xml::Text*> targets_of(const Node& node) {
  const xml::Element& element = *node.element;
  std::vector<const xml::Text*> targets;

  switch (node.kind) {
    case Node::Kind::Start:
    case Node::Kind::Join:
      return {&element.attribute("to")};
    case Node::Kind::Action:
      return {&element["ok"].attribute("to"), &element["error"].attribute("to")};
    case Node::Kind::Fork:
      for (const xml::Element& path : element.children) {
        targets.push_back(&path.attribute("start"));
      }
      return targets;
    default:
      for (const xml::Element& branch : element["switch"].children) {
        targets.push_back(&branch.attribute("to"));
      }
      if (node.kind == Node::Kind::Decision && element["switch"].find("default") == nullptr) {
        targets.push_back(&element["switch"]["default"].attribute("to"));
      }
      return targets;
  }
}

class GraphBuilder {
 public:
  explicit GraphBuilder(diagnostics::Diagnostics& out) : out_(out) {}

  Graph build(const xml::Element& workflow) {
    for (const xml::Element& element : workflow.children) {
      const auto* kind = std::ranges::find(node_elements, element.name);
      if (kind != node_elements.end()) {
        add({static_cast<Node::Kind>(kind - node_elements.begin()), element.attribute("name").value,
             &element});
      }
    }

    walk();
    find_ways_to_succeed();
    return std::move(graph_);
  }

 private:
  enum class Mark : std::uint8_t { New, Open, Done };

  // An entry is a node on the current path, with how many of its transitions have been followed.
  struct PathEntry {
    std::size_t node;
    std::size_t followed = 0;

    // The last of those is a guess.
    bool is_by_guess = false;
  };

  struct MissingNode {
    // There is no finding if another mistake accounts for the node.
    diagnostics::Diagnostic* found = nullptr;

    std::size_t guess = 0;
  };

  void add(Node node) {
    const auto [entry, is_new] = positions_.try_emplace(node.name, graph_.nodes.size());

    // The schema has reported a name that is lacking.
    if (!is_new && node.name.empty()) {
      graph_.is_sound = false;
      duplicates_.push_back(graph_.nodes.size());
    } else if (!is_new) {
      refuse(diagnostics::rules::duplicate_name, node.name_location(),
             fmt::format("two nodes are named `{}`", node.name))
          .note(graph_.nodes[entry->second].name_location(), "the first is here")
          .help("rename one of them, here and in the transitions to it");
      has_duplicates_ = true;
      duplicates_.push_back(graph_.nodes.size());
    } else if (node.name.size() > max_name_length) {
      refuse(diagnostics::rules::invalid_value, node.name_location(),
             fmt::format("a node's name cannot be longer than {} characters", max_name_length));
    }

    end_ = node.kind == Node::Kind::End ? graph_.nodes.size() : end_;
    graph_.nodes.push_back(std::move(node));
  }

  // As in Oozie, only what the start leads to has to be sound.
  void walk() {
    std::vector<Mark> marks(graph_.nodes.size());
    std::vector<PathEntry> path;

    const auto enter = [&](std::size_t node) {
      marks[node] = Mark::Open;
      path.push_back({node});
      link(graph_.nodes[node], true);
    };

    for (enter(0); !path.empty();) {
      PathEntry& step = path.back();
      std::vector<Transition>& transitions = graph_.nodes[step.node].transitions;

      if (step.followed == transitions.size()) {
        marks[step.node] = Mark::Done;
        graph_.order.push_back(step.node);
        path.pop_back();
        continue;
      }

      // The last transition is taken first, so that the reversed order lists `ok` before `error`.
      Transition& next = transitions[transitions.size() - ++step.followed];
      step.is_by_guess = next.is_guess;
      if (marks[next.target] == Mark::Open) {
        report_loop(path, next);
        next.target = end_;
      }
      if (marks[next.target] == Mark::New) {
        enter(next.target);
      }
    }
    std::ranges::reverse(graph_.order);

    for (std::size_t node = 0; node < marks.size(); ++node) {
      if (marks[node] == Mark::New) {
        link(graph_.nodes[node], false);
      }
    }
  }

  void link(Node& node, bool is_reached) {
    for (const xml::Text* target : targets_of(node)) {
      const bool is_error = node.kind == Node::Kind::Action && !node.transitions.empty();

      if (target->value.empty()) {
        graph_.is_sound = false;
        node.transitions.push_back({guess_lacking(node, is_error), node.element->location, true});
      } else if (const auto found = positions_.find(target->value); found != positions_.end()) {
        node.transitions.push_back({found->second, target->location});
      } else if (is_reached) {
        node.transitions.push_back({report_missing(*target, is_error), target->location, true});
      }
    }
  }

  // A node that was renamed or removed is one mistake, however many transitions name it. The result
  // is the node that was probably meant, or else the end.
  std::size_t report_missing(const xml::Text& target, bool is_error) {
    const auto [entry, is_new] = missing_.try_emplace(target.value, MissingNode{.guess = end_});
    auto& [found, guess] = entry->second;

    if (found != nullptr) {
      found->note(target.location, "it is also named here");
      for (diagnostics::Fix& fix : found->fixes) {
        fix.edits.push_back({target.location, target.value, fix.edits.front().replacement});
      }
    }
    if (!is_new) {
      return guess;
    }

    // A node that was copied, and has kept the name of the original, is the one that is missing.
    if (!duplicates_.empty()) {
      guess = duplicates_.front();
      duplicates_.pop_front();
      return guess;
    }

    found = &refuse(diagnostics::rules::missing_node, target.location,
                    fmt::format("the workflow has no node `{}`", target.value));
    if (missing_.size() > max_suggestions) {
      return guess;
    }

    if (const std::optional<std::string> near = similar_node(graph_, target.value)) {
      found->suggest(target.value, *near);
      guess = positions_.at(*near);
    } else if (const std::optional<std::size_t> orphan = is_error ? std::nullopt : only_orphan()) {
      found->suggest(target.value, graph_.nodes[*orphan].name);
      guess = *orphan;
    }
    return guess;
  }

  // The schema has reported a transition that is lacking. It is taken to lead to what nothing else
  // does, so that those nodes are checked too.
  std::size_t guess_lacking(const Node& node, bool is_error) {
    const auto position = static_cast<std::size_t>(&node - graph_.nodes.data());
    const auto next = std::ranges::upper_bound(orphans(), position);
    return !is_error && next != orphans().end() ? *next : only_orphan().value_or(end_);
  }

  std::optional<std::size_t> only_orphan() {
    return orphans().size() == 1 ? std::optional(orphans().front()) : std::nullopt;
  }

  const std::vector<std::size_t>& orphans() {
    if (!orphans_) {
      orphans_ = find_orphans();
    }
    return *orphans_;
  }

  // An orphan does work, and no transition names it.
  std::vector<std::size_t> find_orphans() const {
    std::set<std::string_view> named;
    for (const Node& node : graph_.nodes) {
      for (const xml::Text* target : targets_of(node)) {
        named.insert(target->value);
      }
    }

    std::vector<std::size_t> found;
    for (std::size_t index = 1; index < graph_.nodes.size(); ++index) {
      const Node& node = graph_.nodes[index];
      if (node.kind != Node::Kind::Kill && !named.contains(node.name)) {
        found.push_back(index);
      }
    }
    return found;
  }

  // A workflow that can only be killed is meant to get that far.
  void find_ways_to_succeed() {
    std::vector<Node>& nodes = graph_.nodes;
    const auto ways_of = [](const Node& node) {
      return std::span(node.transitions).first(node.ways_of_success(node.transitions.size()));
    };

    for (auto index = graph_.order.rbegin(); index != graph_.order.rend(); ++index) {
      nodes[*index].can_succeed =
          *index == end_ || std::ranges::any_of(ways_of(nodes[*index]), [&](const Transition& way) {
            return nodes[way.target].can_succeed;
          });
    }
    if (!nodes.front().can_succeed) {
      for (Node& node : nodes) {
        node.can_succeed = node.kind != Node::Kind::Kill;
      }
    }
  }

  // Loops that share a node are one mistake, and one may come of a name that is wrong.
  void report_loop(const std::vector<PathEntry>& path, const Transition& back) {
    if (has_duplicates_ || ++loop_count_ > max_suggestions) {
      return;
    }

    const std::span loop(std::ranges::find(path, back.target, &PathEntry::node), path.end());
    if (std::ranges::any_of(loop, [&](const PathEntry& step) {
          return step.is_by_guess || in_loops_.contains(step.node);
        })) {
      return;
    }

    std::string names;
    for (const PathEntry& step : loop) {
      names += graph_.nodes[step.node].name + " -> ";
      in_loops_.insert(step.node);
    }

    const Node& first = graph_.nodes[back.target];
    refuse(diagnostics::rules::workflow_loop, back.location,
           fmt::format("the workflow has a loop: {}{}", names, first.name))
        .note(first.name_location(), "it starts here")
        .help("to repeat work, use `retry-max`, or a sub-workflow that calls itself");
  }

  diagnostics::Diagnostic& refuse(const diagnostics::Rule& rule, source::Location location,
                                  std::string message) {
    graph_.is_sound = false;
    return out_.report(rule, location, std::move(message));
  }

  diagnostics::Diagnostics& out_;
  Graph graph_;
  std::map<std::string, std::size_t> positions_;
  std::size_t end_ = 0;
  std::optional<std::vector<std::size_t>> orphans_;

  std::map<std::string, MissingNode> missing_;

  // The nodes whose names are taken wait here for a transition that may mean them.
  std::deque<std::size_t> duplicates_;
  bool has_duplicates_ = false;

  std::set<std::size_t> in_loops_;
  std::size_t loop_count_ = 0;
};

}  // namespace

const Node* Graph::find(std::string_view name) const {
  const auto found = std::ranges::find(nodes, name, &Node::name);
  return found == nodes.end() ? nullptr : &*found;
}

Graph build_graph(const xml::Element& workflow, diagnostics::Diagnostics& out) {
  return GraphBuilder(out).build(workflow);
}

std::optional<std::string> similar_node(const Graph& graph, std::string_view name) {
  std::vector<std::string> names;
  for (const Node& node : graph.nodes) {
    if (node.kind != Node::Kind::Start) {
      names.push_back(node.name);
    }
  }
  return support::near_match(name, names);
}

void mark_all_after(std::size_t first, const Graph& graph, std::vector<bool>& is_marked) {
  std::vector<std::size_t> pending{first};

  while (!pending.empty()) {
    const std::size_t node = pending.back();
    pending.pop_back();

    if (!is_marked[node]) {
      is_marked[node] = true;
      for (const Transition& transition : graph.nodes[node].transitions) {
        pending.push_back(transition.target);
      }
    }
  }
}

}  // namespace pwc::frontend::oozie::workflow
