// Oozie's own rules for forks keep a node from being run twice, and a join from waiting for ever.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/lints.h"

namespace pwc::frontend::oozie::workflow {
namespace {

constexpr const char* add_a_join = "add a `<join>`, and lead each path of the fork to it";

struct Visit {
  Transition transition;

  // These are the innermost fork and the outermost decision on the way here.
  const Node* fork = nullptr;
  const Node* decision = nullptr;

  // An ok path has no `error` transition on it.
  bool is_ok_path = true;

  // A fork is closing when its paths have been walked, so that its join comes next.
  bool is_closing = false;
};

class ForkWalk {
 public:
  ForkWalk(const Graph& graph, diagnostics::Diagnostics& out) : graph_(graph), out_(out) {}

  const std::set<const Node*>& visited() const { return visited_; }

  // The walk stops at the first fault, and the result is true if there is none. A walk that starts
  // at a fork goes no further than its join.
  bool run(std::size_t first) {
    last_fork_ = &graph_.nodes[first];
    pending_.emplace_back().transition.target = first;

    while (!pending_.empty() && !has_failed_) {
      const Visit visit = pending_.back();
      pending_.pop_back();

      const Node& node = graph_.nodes[visit.transition.target];
      if (visit.is_closing) {
        close_fork(node, visit);
      } else {
        enter(node, visit);
      }
    }
    return !has_failed_;
  }

 private:
  void enter(const Node& node, const Visit& visit) {
    if (node.kind == Node::Kind::Join) {
      reach_join(node, visit);
    } else if (node.kind == Node::Kind::End && visit.fork != nullptr) {
      report_escape(node, visit);
    } else if (node.kind != Node::Kind::End && node.kind != Node::Kind::Kill) {
      check_entered_once(node, visit);
      if (!has_failed_ && visited_.insert(&node).second) {
        follow(node, visit);
      }
    }
  }

  // Two ways into a node are alternatives only when one decision lies above both.
  void check_entered_once(const Node& node, const Visit& visit) {
    if (!visit.is_ok_path) {
      return;
    }

    const auto [first, is_new] = first_ok_visits_.try_emplace(&node, visit);
    if (!is_new && (visit.decision == nullptr || visit.decision != first->second.decision)) {
      fail(visit.transition.location, fmt::format("`{}` could be run twice", node.name))
          .note(first->second.transition.location, "this also leads to it")
          .help("let the paths meet at a `<join>` first");
    }
  }

  void follow(const Node& node, Visit visit) {
    if (node.kind == Node::Kind::Fork) {
      visit.is_closing = true;
      pending_.push_back(visit);
      visit.is_closing = false;
      visit.fork = &node;
    }
    if (node.kind == Node::Kind::Decision && visit.decision == nullptr) {
      visit.decision = &node;
    }

    std::set<std::size_t> paths;
    for (std::size_t index = node.transitions.size(); index-- > 0;) {
      Visit& next = pending_.emplace_back(visit);
      next.transition = node.transitions[index];
      next.is_ok_path = visit.is_ok_path && (node.kind != Node::Kind::Action || index == 0);

      const Node& target = graph_.nodes[next.transition.target];
      const bool may_repeat = target.kind == Node::Kind::Join || target.kind == Node::Kind::Kill;
      if (node.kind == Node::Kind::Fork && !paths.insert(next.transition.target).second &&
          !may_repeat && !has_failed_) {
        fail(next.transition.location,
             fmt::format("the fork `{}` starts `{}` twice", node.name, target.name))
            .help("remove one of the two paths");
      }
    }
  }

  void reach_join(const Node& join, const Visit& visit) {
    if (visit.fork == nullptr) {
      fail(visit.transition.location,
           fmt::format("this leads to the join `{}` from outside any fork", join.name))
          .note(join.name_location(), "the join is here")
          .help("lead to the node after the join, or make this node part of the fork");
      return;
    }

    const Node* owner = forks_by_join_.try_emplace(&join, visit.fork).first->second;
    const Node* first = joins_by_fork_.try_emplace(visit.fork, &join).first->second;

    if (owner != visit.fork) {
      fail(visit.transition.location, fmt::format("the forks `{}` and `{}` share the join `{}`",
                                                  owner->name, visit.fork->name, join.name))
          .note(visit.fork->name_location(), "this fork needs a join of its own")
          .help("add a `<join>`, and lead the paths of one fork to it");
    } else if (first != &join) {
      fail(visit.transition.location, fmt::format("the fork `{}` has two joins, `{}` and `{}`",
                                                  visit.fork->name, first->name, join.name))
          .note(visit.fork->name_location(), "the fork is here")
          .help("lead all of its paths to one of the two");
    }
  }

  void close_fork(const Node& fork, Visit visit) {
    const auto join = joins_by_fork_.find(&fork);
    if (join == joins_by_fork_.end()) {
      report_no_join(fork).help(add_a_join);
      return;
    }

    if (&fork != last_fork_) {
      visit.transition = join->second->transitions.front();
      visit.is_closing = false;
      pending_.push_back(visit);
    }
  }

  void report_escape(const Node& end, const Visit& visit) {
    const auto count = [&](Node::Kind kind) {
      return std::ranges::count(graph_.nodes, kind, &Node::kind);
    };

    if (count(Node::Kind::Join) < count(Node::Kind::Fork)) {
      report_no_join(*visit.fork)
          .note(visit.transition.location, "this path goes on to the end")
          .help(add_a_join);
    } else {
      fail(visit.transition.location,
           fmt::format("a path of the fork `{}` goes to `{}` without joining", visit.fork->name,
                       end.name))
          .note(visit.fork->name_location(), "the fork is here")
          .help("lead it to the fork's `<join>`, or to a `<kill>`");
    }
  }

  diagnostics::Diagnostic& report_no_join(const Node& fork) {
    return fail(fork.name_location(), fmt::format("the fork `{}` has no join", fork.name));
  }

  diagnostics::Diagnostic& fail(source::Location location, std::string message) {
    has_failed_ = true;
    return out_.report(diagnostics::rules::fork_join, location, std::move(message));
  }

  const Graph& graph_;
  diagnostics::Diagnostics& out_;
  const Node* last_fork_ = nullptr;
  std::vector<Visit> pending_;
  std::set<const Node*> visited_;
  std::map<const Node*, Visit> first_ok_visits_;
  std::map<const Node*, const Node*> forks_by_join_;
  std::map<const Node*, const Node*> joins_by_fork_;
  bool has_failed_ = false;
};

}  // namespace

bool check_fork_join(const Graph& graph, diagnostics::Diagnostics& out) {
  // Each walk that goes astray may cover the whole workflow.
  constexpr std::size_t max_faults = 20;

  const std::size_t first = out.size();
  ForkWalk whole(graph, out);
  if (whole.run(0)) {
    return true;
  }

  // The forks that the walk did not get to are each checked by themselves.
  std::set<const Node*> visited = whole.visited();

  for (const std::size_t index : graph.order) {
    const Node& node = graph.nodes[index];
    if (node.kind == Node::Kind::Fork && !visited.contains(&node) &&
        out.size() - first < max_faults) {
      ForkWalk walk(graph, out);
      walk.run(index);
      visited.insert(walk.visited().begin(), walk.visited().end());
    }
  }

  out[first]
      .help(
          "if your server does not validate forks, put `validates_forks = false` under `[server]` "
          "in pwc.toml")
      .setting({"server", "validates_forks", false});
  return false;
}

}  // namespace pwc::frontend::oozie::workflow
