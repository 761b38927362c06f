#include "compiler/frontend/oozie/workflow/graph.h"

#include <algorithm>
#include <array>
#include <map>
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
      return targets;
  }
}

class GraphBuilder {
 public:
  explicit GraphBuilder(diagnostics::Diagnostics& out) : out_(out) {}

  std::optional<Graph> build(const xml::Element& workflow) {
    for (const xml::Element& element : workflow.children) {
      const auto* kind = std::ranges::find(node_elements, element.name);
      if (kind != node_elements.end()) {
        add({static_cast<Node::Kind>(kind - node_elements.begin()), element.attribute("name").value,
             &element});
      }
    }

    if (is_sound_) {
      walk();
    }
    return is_sound_ ? std::optional(std::move(graph_)) : std::nullopt;
  }

 private:
  enum class Mark : std::uint8_t { New, Open, Done };

  // An entry is a node on the current path, with how many of its transitions have been followed.
  struct PathEntry {
    std::size_t node;
    std::size_t followed = 0;
  };

  void add(Node node) {
    const auto [entry, is_new] = positions_.try_emplace(node.name, graph_.nodes.size());

    if (!is_new) {
      refuse(diagnostics::rules::duplicate_name, node.name_location(),
             fmt::format("two nodes are named `{}`", node.name))
          .note(graph_.nodes[entry->second].name_location(), "the first is here");
    } else if (node.name.size() > max_name_length) {
      refuse(diagnostics::rules::invalid_value, node.name_location(),
             fmt::format("a node's name cannot be longer than {} characters", max_name_length));
    }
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
      const std::vector<Transition>& transitions = graph_.nodes[step.node].transitions;

      if (step.followed == transitions.size()) {
        marks[step.node] = Mark::Done;
        graph_.order.push_back(step.node);
        path.pop_back();
        continue;
      }

      // The last transition is taken first, so that the reversed order lists `ok` before `error`.
      const Transition next = transitions[transitions.size() - ++step.followed];
      if (marks[next.target] == Mark::New) {
        enter(next.target);
      } else if (marks[next.target] == Mark::Open) {
        report_loop(path, next);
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
      if (const auto found = positions_.find(target->value); found != positions_.end()) {
        node.transitions.push_back({found->second, target->location});
      } else if (is_reached) {
        report_missing(*target);
      }
    }
  }

  // A node that was renamed or removed is one mistake, however many transitions name it.
  void report_missing(const xml::Text& target) {
    diagnostics::Diagnostic*& found = missing_[target.value];
    if (found != nullptr) {
      found->note(target.location, "it is also named here");
      for (diagnostics::Fix& fix : found->fixes) {
        fix.edits.push_back({target.location, target.value, fix.edits.front().replacement});
      }
      return;
    }

    found = &refuse(diagnostics::rules::missing_node, target.location,
                    fmt::format("the workflow has no node `{}`", target.value));
    if (missing_.size() > max_suggestions) {
      return;
    }

    std::vector<std::string> names;
    names.reserve(graph_.nodes.size());
    for (const Node& node : graph_.nodes) {
      names.push_back(node.name);
    }

    if (const std::optional<std::string> near = support::near_match(target.value, names)) {
      found->suggest(target.value, *near);
    }
  }

  void report_loop(const std::vector<PathEntry>& path, const Transition& back) {
    if (std::exchange(has_loop_, true)) {
      return;
    }

    std::string names;
    for (auto step = std::ranges::find(path, back.target, &PathEntry::node); step != path.end();
         ++step) {
      names += graph_.nodes[step->node].name + " -> ";
    }

    const Node& first = graph_.nodes[back.target];
    refuse(diagnostics::rules::workflow_loop, back.location,
           fmt::format("the workflow has a loop: {}{}", names, first.name))
        .note(first.name_location(), "it starts here")
        .help("to repeat work, use `retry-max`, or a sub-workflow that calls itself");
  }

  diagnostics::Diagnostic& refuse(const diagnostics::Rule& rule, source::Location location,
                                  std::string message) {
    is_sound_ = false;
    return out_.report(rule, location, std::move(message));
  }

  diagnostics::Diagnostics& out_;
  Graph graph_;
  std::map<std::string, std::size_t> positions_;
  std::map<std::string, diagnostics::Diagnostic*> missing_;
  bool is_sound_ = true;
  bool has_loop_ = false;
};

}  // namespace

std::optional<Graph> build_graph(const xml::Element& workflow, diagnostics::Diagnostics& out) {
  return GraphBuilder(out).build(workflow);
}

}  // namespace pwc::frontend::oozie::workflow
