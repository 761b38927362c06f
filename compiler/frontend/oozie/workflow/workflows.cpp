#include "compiler/frontend/oozie/workflow/workflows.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>
#include <fnmatch.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/missing_dollar.h"
#include "compiler/frontend/oozie/submission/name_node.h"
#include "compiler/frontend/oozie/workflow/launcher.h"
#include "compiler/frontend/oozie/workflow/lints.h"
#include "compiler/frontend/oozie/workflow/lower.h"
#include "compiler/frontend/oozie/workflow/step_secrets.h"
#include "compiler/frontend/oozie/workflow/sub_workflow.h"
#include "compiler/ir/without_holes.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Sub-workflows that each call several others multiply.
constexpr std::size_t max_visits = 5000;
constexpr std::size_t max_repeated_visits = 1000;

using Names = std::set<std::string>;

bool wants_forks_checked(const Configuration& configuration) {
  const Setting* setting = configuration.find("oozie.wf.validate.ForkJoin");
  return setting == nullptr || !absl::EqualsIgnoreCase(ir::without_holes(setting->value), "false");
}

// The names whose absence fails the workflow whichever way its decisions go.
Names needed_on_every_branch(const Graph& graph, const std::vector<Step>& steps, Budget& budget) {
  std::vector<Names> needed(graph.nodes.size());

  for (std::size_t index = steps.size(); index-- > 0;) {
    const Step& step = steps[index];
    Names& names = needed[step.node - graph.nodes.data()];

    for (const std::size_t next : step.next) {
      budget.spend(cost::value * needed[next].size());
      names.insert(needed[next].begin(), needed[next].end());
    }
    for (const std::size_t next : step.next) {
      if (step.node->kind == Node::Kind::Decision) {
        std::erase_if(names, [&](const std::string& name) { return !needed[next].contains(name); });
      }
    }

    for (const Missing& variable : step.missing) {
      if (variable.effect != Missing::Effect::FailsBranch) {
        names.insert(variable.name);
      }
    }
  }
  return needed.front();
}

std::vector<Missing> missing_in(const Graph& graph, const std::vector<Step>& steps,
                                Budget& budget) {
  const Names needed = needed_on_every_branch(graph, steps, budget);
  std::vector<Missing> missing;
  std::set<std::pair<std::string, Missing::Effect>> seen;

  for (const Step& step : steps) {
    for (Missing variable : step.missing) {
      const bool is_certain =
          variable.effect != Missing::Effect::FailsBranch && needed.contains(variable.name);
      variable.effect = is_certain ? Missing::Effect::FailsWorkflow : Missing::Effect::FailsBranch;

      if (seen.emplace(variable.name, variable.effect).second) {
        missing.push_back(std::move(variable));
      }
    }
  }
  return missing;
}

// An app-path names a folder, or a file in it.
ir::Text deployed_folder(const xml::Element& workflow, const Configuration& configuration,
                         const Session& session) {
  const Setting* path = configuration.find(workflow_kind.path_property);
  if (path == nullptr || is_relative_text(path->value)) {
    return session.shown_path(session.folder_of(workflow.span));
  }
  return ir::without_holes(path->value).ends_with(".xml") ? cut_last(path->value, '/').first
                                                          : path->value;
}

bool is_handed_over(const xml::Element& workflow, const Session& session) {
  const std::string file = session.shown_path(session.path_of(workflow.span));

  return std::ranges::any_of(
      session.context.settings.workflows.hand_over, [&](const std::string& pattern) {
        return ::fnmatch(pattern.c_str(), file.c_str(), FNM_LEADING_DIR) == 0;
      });
}

plan::Workflow failing_workflow(const std::string& message, ir::Texts& texts) {
  return {{{texts.intern("fail"), plan::Kill{texts.store(message)}}}};
}

void check_environment(const Step& step, Reader& reader) {
  for (const Written* variable : step.all("env-var")) {
    if (variable->value.is_constant() && variable->word().find('=') == std::string::npos) {
      reader.report(diagnostics::rules::invalid_value, *variable,
                    fmt::format("`<env-var>` takes `NAME=VALUE`, not `{}`", variable->word()));
    }
  }
}

}  // namespace

void Workflows::check_structure(const xml::Element& workflow) {
  graph_of(workflow, Configuration());
}

void Workflows::check(const xml::Element& workflow, Configuration configuration,
                      Submission& submission) {
  compile(&workflow, std::move(configuration), "workflow", submission);
}

Compiled Workflows::compile(const xml::Element* workflow, Configuration configuration,
                            const ir::Text& run_id, Submission& submission) {
  // As Oozie's client does, the runtime supplies the name of its user.
  configuration.set_default("user.name",
                            {session_.context.program.texts().call(pwc::el::Function::User, {})});

  Descent descent{submission, run_id, name_node_property_of(configuration)};
  if (workflow == nullptr) {
    descent.compiled.name_node = name_node_of(configuration, nullptr);
  }

  append_missing(submission.missing, follow(workflow, std::move(configuration), run_id, descent));
  return std::move(descent.compiled);
}

const Graph* Workflows::graph_of(const xml::Element& workflow, const Configuration& configuration) {
  diagnostics::Diagnostics& out = session_.context.diagnostics;
  const auto [entry, is_new] = structures_.try_emplace(&workflow);
  Structure& structure = entry->second;

  if (is_new) {
    structure.graph = build_graph(workflow, out);

    // With no variable known, this finds the faults that are the same for every job.
    Submission nobody(session_);
    Reader reader(nobody, nobody.configuration);
    for (const xml::Element& element : workflow.children) {
      if (element.name != "parameters") {
        evaluate_all(element, {}, reader);
      }
    }
  }

  if (!structure.graph) {
    return nullptr;
  }

  const bool checks_forks = wants_forks_checked(configuration);
  if (checks_forks && !structure.has_sound_forks.has_value()) {
    structure.has_sound_forks = check_fork_join(*structure.graph, out);
  }
  if (checks_forks && structure.has_sound_forks == false) {
    return nullptr;
  }

  if (is_new) {
    check_unreachable_node(*structure.graph, out);
  }
  return &*structure.graph;
}

std::vector<Missing> Workflows::follow(const xml::Element* workflow, Configuration configuration,
                                       const ir::Text& id, Descent& descent) {
  if (workflow != nullptr && !is_handed_over(*workflow, session_)) {
    return follow_nodes(*workflow, std::move(configuration), id, descent);
  }

  std::vector<Missing> missing;
  if (workflow != nullptr) {
    const std::size_t count = descent.compiled.workflows.size();
    const bool was_handed_over = std::exchange(descent.is_handed_over, true);
    missing = follow_nodes(*workflow, configuration, id, descent);
    descent.is_handed_over = was_handed_over;
    descent.compiled.workflows.resize(count);
  }

  descent.compiled.workflows.push_back(launched_workflow(configuration, session_));
  return missing;
}

std::vector<Missing> Workflows::follow_nodes(const xml::Element& workflow,
                                             Configuration configuration, const ir::Text& id,
                                             Descent& descent) {
  const std::size_t position = descent.compiled.workflows.size();
  descent.compiled.workflows.push_back(
      failing_workflow("Oozie would refuse this workflow", session_.context.program.texts()));

  std::vector<Missing> missing =
      apply_defaults(descent.submission, workflow, workflow_kind, configuration);
  const Graph* graph = graph_of(workflow, configuration);
  session_.budget.spend(workflow.children.size());

  Reader reader(descent.submission, configuration);
  check_missing_dollar(workflow.attribute("name"), configuration, session_.context);
  const Identity identity{
      .id = reader.program.texts().call(pwc::el::Function::WorkflowId, {}),
      .run = id,
      .name = reader.evaluate(workflow.attribute("name"), el::Place::Name).value,
      .folder = deployed_folder(workflow, configuration, session_),
      .file_system = descent.name_node != ir::Text() ? descent.name_node
                                                     : name_node_of(configuration, &workflow)};
  evaluate_all(workflow["info"], identity, reader);
  append_missing(missing, reader.missing);

  // The workflow's own defaults may have given the job its name node.
  if (descent.callers.empty()) {
    descent.compiled.name_node = identity.file_system;
    descent.compiled.actions_differ_in_name_node =
        actions_differ_in_name_node(workflow, configuration);
  }

  if (graph == nullptr) {
    return missing;
  }

  std::vector<Step> steps;
  std::vector<bool> is_reached(graph->nodes.size());
  is_reached.front() = true;
  descent.callers.push_back(&workflow);

  Globals globals = descent.globals;
  globals.insert(globals.begin(), &workflow["global"]);

  const bool asks_for_ways =
      mentions(workflow, "wf:transition") || mentions(workflow, "wf:actionExternalStatus");

  for (const std::size_t index : graph->order) {
    if (!is_reached[index]) {
      continue;
    }

    Step& step = steps.emplace_back(evaluate_step(graph->nodes[index], workflow, globals, identity,
                                                  descent.submission, configuration));
    leave_out_secrets(step, descent.submission);
    check_environment(step, reader);
    if (step.work->name == "sub-workflow") {
      descent.globals = step.work->find("propagate-configuration") != nullptr ? globals : Globals();
      follow_sub_workflow(step, configuration, identity, descent);
    }

    // A decision with only one way is left out of the plan, but the workflow may ask where it went.
    if (asks_for_ways && step.node->kind == Node::Kind::Decision && step.next.size() == 1) {
      step.next.push_back(step.next.front());
    }

    for (const std::size_t next : step.next) {
      is_reached[next] = true;
    }
  }

  descent.callers.pop_back();
  if (!descent.is_handed_over) {
    descent.compiled.workflows[position] =
        lower(*graph, steps, {session_, files_, configuration, identity, descent.submission});
  }

  append_missing(missing, missing_in(*graph, steps, session_.budget));
  return missing;
}

void Workflows::follow_sub_workflow(Step& step, const Configuration& configuration,
                                    const Identity& identity, Descent& descent) {
  const std::vector<const Written*> paths = step.all("app-path");
  if (paths.empty()) {
    return;
  }

  Reader reader(descent.submission, configuration);
  Written path = *paths.front();
  reader.require_findable(path);
  append_missing(step.missing, reader.missing);

  const xml::Element* workflow = session_.find_application(
      path, workflow_kind, session_.folder_of(step.work->span), configuration);
  step.callee =
      plan::SubWorkflow{static_cast<plan::WorkflowIndex>(descent.compiled.workflows.size())};

  if (const std::optional<std::string> reason = count_visit(workflow, path, descent)) {
    step.callee->is_too_deep = true;
    descent.compiled.workflows.push_back(failing_workflow(*reason, reader.program.texts()));
    return;
  }

  const Caller caller{configuration, identity, descent.run_id, descent.callers.size() - 1};
  Configuration child = properties_for(step, caller, workflow);
  child.set(std::string(workflow_kind.path_property), path.as_setting());

  ir::Text name_node = name_node_for(step, caller);
  step.callee->arguments = take_arguments(child, name_node, reader.program);

  const ir::Text outer = std::exchange(descent.name_node, name_node);
  std::vector<Missing> missing =
      follow(workflow, std::move(child), identity.run + "/" + step.node->name, descent);
  descent.name_node = outer;

  for (Missing& variable : missing) {
    variable.caller = variable.caller.has_place() ? variable.caller : step.work->span;
    step.missing.push_back(std::move(variable));
  }
}

// A recursion is unrolled as far as it can go, and a run that goes further fails as under Oozie.
std::optional<std::string> Workflows::count_visit(const xml::Element* workflow, const Written& path,
                                                  Descent& descent) {
  const std::int64_t max_depth = session_.context.settings.workflows.max_depth;
  if (std::ssize(descent.callers) > max_depth) {
    return fmt::format("sub-workflows cannot nest more than {} deep", max_depth);
  }

  const bool is_repeated = std::ranges::any_of(descent.callers, [&](const xml::Element* caller) {
    return std::ranges::count(descent.callers, caller) > 1;
  });
  if (is_repeated && ++descent.repeated_visits > max_repeated_visits) {
    return fmt::format("a recursion is unrolled for {} calls at most", max_repeated_visits);
  }
  if (is_repeated || workflow == nullptr || ++descent.visits <= max_visits) {
    return std::nullopt;
  }

  std::string reason = fmt::format("a job can call sub-workflows {} times at most", max_visits);
  if (descent.visits == max_visits + 1) {
    session_.context.diagnostics.report(diagnostics::rules::limit, path.span, reason);
  }
  return reason;
}

}  // namespace pwc::frontend::oozie::workflow
