// Oozie answers a question about any name, with nothing if there is no such result.

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/lints.h"
#include "compiler/frontend/oozie/workflow/sub_workflow.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// The result is null for a place in `<global>`, which many nodes evaluate.
const Node* node_around(source::Location place, const Graph& graph) {
  const auto after = std::ranges::upper_bound(
      graph.nodes, place.begin, {}, [](const Node& node) { return node.element->location.begin; });
  return after == graph.nodes.begin() ? nullptr : &*std::prev(after);
}

bool leads_to(const Node& from, const Node& to, const Graph& graph) {
  std::vector<bool> is_marked(graph.nodes.size());
  mark_all_after(&from - graph.nodes.data(), graph, is_marked);
  return is_marked[&to - graph.nodes.data()];
}

// On another path of a fork, a node may or may not have run.
bool may_have_run(const Node& named, const Node& asking, const Graph& graph) {
  if (leads_to(asking, named, graph)) {
    return false;
  }
  return leads_to(named, asking, graph) ||
         std::ranges::count(graph.nodes, Node::Kind::Fork, &Node::kind) > 0;
}

void check_captured_output(const el::Call& call, const Node& named, const Node* asking,
                           ApplicationReader& reader) {
  const xml::Element& work =
      named.kind == Node::Kind::Action ? named.element->children.front() : *named.element;

  // Oozie puts the ids of an action's Hadoop jobs among its data, and a server's own type may have
  // any.
  if (work.find("capture-output") != nullptr || !work.space.starts_with("uri:oozie:") ||
      (asking != nullptr && mentions(*asking->element, "hadoopJobs"))) {
    return;
  }

  diagnostics::Diagnostic& found =
      reader.report(diagnostics::rules::empty_result, call.location,
                    fmt::format("`{}` captures no output, so this gives nothing", named.name));
  if (work.name != "shell" && work.name != "java" && work.name != "ssh") {
    found.note(work.location, fmt::format("a `<{}>` has no output to capture", work.name))
        .help("ask a `<shell>`, `<java>` or `<ssh>` action that has `<capture-output/>`");
    return;
  }

  // The end tag's place is that of its name, which comes after `</`.
  const source::Location end{work.end_tag.file, work.end_tag.begin - 2, work.end_tag.begin};
  found.note(work.location, "the action is here")
      .help(fmt::format("add `<capture-output/>` at the end of its `<{}>`", work.name))
      .fixes.push_back({"add `<capture-output/>`", {{end, "</", "<capture-output/></"}}});
}

}  // namespace

void check_empty_result(const el::Call& call, const Graph& graph, ApplicationReader& reader) {
  // A caller's `<global>` is about the caller's nodes.
  const std::string& name = call.word(0);
  if (call.location.file != graph.nodes.front().element->location.file || name == ":start:") {
    return;
  }

  reader.budget().spend(graph.nodes.size());
  const Node* named = graph.find(name);

  // Besides the start, a node has no name only by a mistake, and may be the one that is meant.
  if (named == nullptr && std::ranges::count(graph.nodes, "", &Node::name) > 1) {
    return;
  }

  if (named == nullptr) {
    reader.budget().spend(cost::operation * graph.nodes.size());
    diagnostics::Diagnostic& found =
        reader.report(diagnostics::rules::empty_result, call.location,
                      fmt::format("the workflow has no node `{}`, so this gives nothing", name));

    if (const std::optional<std::string> near = similar_node(graph, name)) {
      found.suggest(name, *near);
    } else {
      found.help(call.name.starts_with("wf:error")
                     ? "the action that has failed is `wf:lastErrorNode()`"
                     : "name a node of this workflow: those of its callers and sub-workflows are "
                       "out of sight");
    }
    return;
  }

  // A graph that has been mended may have its nodes in another order than is meant, and what is
  // unreachable has a finding of its own.
  const Node* asking = node_around(call.location, graph);
  if (asking != nullptr && graph.is_sound && !may_have_run(*named, *asking, graph) &&
      leads_to(graph.nodes.front(), *asking, graph)) {
    reader
        .report(diagnostics::rules::empty_result, call.location,
                fmt::format("`{}` cannot have finished when a run gets here, so this gives nothing",
                            name))
        .note(named->name_location(), "the node is here")
        .help("name a node that comes before this one");
  } else if (call.name == "wf:actionData") {
    check_captured_output(call, *named, asking, reader);
  }
}

}  // namespace pwc::frontend::oozie::workflow
