#include "compiler/frontend/oozie/workflow/workflows.h"

#include <algorithm>
#include <iterator>
#include <span>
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
#include "compiler/frontend/oozie/workflow/needed_variables.h"
#include "compiler/frontend/oozie/workflow/route.h"
#include "compiler/frontend/oozie/workflow/step_secrets.h"
#include "compiler/frontend/oozie/workflow/sub_workflow.h"
#include "compiler/frontend/oozie/workflow/survey.h"
#include "compiler/ir/without_holes.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Sub-workflows that each call several others multiply.
constexpr std::size_t max_visits = 5000;
constexpr std::size_t max_repeated_visits = 1000;

bool wants_forks_checked(const Configuration& configuration) {
  const Setting* setting = configuration.find("oozie.wf.validate.ForkJoin");
  return setting == nullptr || !absl::EqualsIgnoreCase(ir::without_holes(setting->value), "false");
}

// Oozie evaluates these parts of every action as it takes the workflow, wherever the action lies.
void evaluate_at_submission(const xml::Element& workflow, const Identity& identity,
                            ApplicationReader& reader) {
  evaluate_all(workflow["info"], identity, reader);

  for (const xml::Element& node : workflow.children) {
    if (node.name != "action") {
      continue;
    }

    evaluate_all(node["info"], identity, reader);
    for (const xml::Attribute& attribute : node.attributes) {
      if (attribute.name.starts_with("retry-")) {
        reader.evaluate(attribute.text, el::Phase::Workflow);
      }
    }
  }
}

// An app-path names a folder, or a file in it.
ir::Text deployed_folder(const xml::Element& workflow, const Configuration& configuration,
                         const DocumentLoader& loader) {
  const Setting* path = configuration.find(workflow_kind.path_property);
  if (path == nullptr || is_relative_text(path->value)) {
    return loader.shown_path(loader.folder_of(workflow.location));
  }
  return ir::without_holes(path->value).ends_with(".xml") ? cut_last(path->value, '/').first
                                                          : path->value;
}

bool is_handed_over(const xml::Element& workflow, const DocumentLoader& loader) {
  const std::string file = loader.shown_path(loader.path_of(workflow.location));

  return std::ranges::any_of(
      loader.context.settings.workflows.hand_over, [&](const std::string& pattern) {
        return ::fnmatch(pattern.c_str(), file.c_str(), FNM_LEADING_DIR) == 0;
      });
}

void check_action(const Step& step, ProjectFiles& files, ApplicationReader& reader) {
  // A server's own actions may use the same names for other things.
  if (step.node->kind == Node::Kind::Action && step.work->space.starts_with("uri:oozie:")) {
    check_refused_action(step, reader);
    check_shell_syntax(step, reader);
    check_scripts(step, files, reader);
    check_script_variables(step, files, reader);
  }
}

}  // namespace

plan::Workflow failing_workflow(const std::string& message, ir::Texts& texts) {
  return {{{texts.intern("fail"), plan::Kill{texts.store(message)}}}};
}

void Workflows::check_structure(const xml::Element& workflow) {
  is_accepted(structure_of(workflow, false), Configuration());
}

CompiledWorkflows Workflows::compile(const xml::Element* workflow, Configuration configuration,
                                     const ir::Text& run_id, Submission& submission) {
  // As Oozie's client does, the runtime supplies the name of its user.
  configuration.set_default("user.name",
                            {loader_.context.program.texts().call(pwc::el::Function::User, {})});

  Traversal traversal{submission, run_id, name_node_property_of(configuration)};
  if (workflow == nullptr) {
    traversal.compiled.name_node = name_node_of(configuration, nullptr);
  }

  append_missing(submission.missing, follow(workflow, std::move(configuration), run_id, traversal));
  survey_steps(loader_.context, traversal.compiled.workflows, traversal.compiled.name_node);
  return std::move(traversal.compiled);
}

Workflows::Structure& Workflows::structure_of(const xml::Element& workflow, bool is_followed) {
  diagnostics::Diagnostics& out = loader_.context.diagnostics;
  const auto [entry, is_new] = structures_.try_emplace(&workflow);
  Structure& structure = entry->second;
  if (!is_new) {
    return structure;
  }

  const std::size_t steps_before = loader_.budget.own_steps();
  const Graph& graph = structure.graph = build_graph(workflow, out);
  const std::vector<Reach> reaches = reaches_without_job(graph);

  // With no variable known, this finds the faults that are the same for every job.
  Submission no_job(loader_);
  ApplicationReader reader(no_job, no_job.configuration);
  const Identity identity{.graph = &graph};
  std::size_t node = 0;

  for (const xml::Element& element : workflow.children) {
    const bool is_node = node < graph.nodes.size() && graph.nodes[node].element == &element;
    const Reach reach = is_node ? reaches[node++] : Reach::Success;
    const std::size_t first = out.size();

    if (element.name != "parameters") {
      evaluate_all(element, identity, reader);
    }
    soften_errors(is_followed && reach == Reach::Success ? Reach::Never : reach, first, out);
  }

  for (const std::size_t index : graph.order) {
    check_action_type(graph.nodes[index], loader_.context);
  }
  loader_.budget.count_once(loader_.path_of(workflow.location).native(), steps_before);
  return structure;
}

bool Workflows::is_accepted(Structure& structure, const Configuration& configuration) {
  diagnostics::Diagnostics& out = loader_.context.diagnostics;
  if (!structure.graph.is_sound) {
    return false;
  }

  const bool checks_forks =
      loader_.context.settings.server.validates_forks && wants_forks_checked(configuration);
  if (checks_forks && !structure.has_sound_forks.has_value()) {
    structure.has_sound_forks = check_fork_join(structure.graph, out);
  }
  if (checks_forks && structure.has_sound_forks == false) {
    return false;
  }

  if (!std::exchange(structure.has_been_accepted, true)) {
    check_unreachable_node(structure.graph, out);
  }
  return true;
}

std::vector<MissingVariable> Workflows::follow(const xml::Element* workflow,
                                               Configuration configuration, const ir::Text& id,
                                               Traversal& traversal) {
  const bool is_lowered = workflow != nullptr && !is_handed_over(*workflow, loader_);
  if (workflow != nullptr) {
    survey_source(loader_, *workflow, !is_lowered);
  }
  if (is_lowered) {
    return follow_nodes(*workflow, std::move(configuration), id, traversal);
  }

  std::vector<MissingVariable> missing;
  if (workflow != nullptr) {
    const std::size_t count = traversal.compiled.workflows.size();
    const std::optional<std::string> outer = traversal.handed_over_at;
    traversal.handed_over_at = outer.value_or(traversal.path);
    missing = follow_nodes(*workflow, configuration, id, traversal);
    traversal.handed_over_at = outer;
    traversal.compiled.workflows.resize(count);
  }

  traversal.compiled.workflows.push_back(launched_workflow(configuration, loader_));
  return missing;
}

std::vector<MissingVariable> Workflows::follow_nodes(const xml::Element& workflow,
                                                     Configuration configuration,
                                                     const ir::Text& id, Traversal& traversal) {
  const std::size_t position = traversal.compiled.workflows.size();
  traversal.compiled.workflows.push_back(
      failing_workflow("Oozie would refuse this workflow", loader_.context.program.texts()));

  std::vector<MissingVariable> missing =
      apply_defaults(traversal.submission, workflow, workflow_kind, configuration);
  Structure& structure = structure_of(workflow, true);
  const bool can_run = is_accepted(structure, configuration);
  loader_.budget.spend(workflow.children.size());

  ApplicationReader reader(traversal.submission, configuration);
  check_missing_dollar(workflow.attribute("name"), configuration, loader_.context);
  const Identity identity{
      .id = reader.program.texts().call(pwc::el::Function::WorkflowId, {}),
      .run = id,
      .name = reader.evaluate(workflow.attribute("name"), el::Phase::Name).value,
      .folder = deployed_folder(workflow, configuration, loader_),
      .file_system = traversal.name_node != ir::Text() ? traversal.name_node
                                                       : name_node_of(configuration, &workflow),
      .graph = &structure.graph};
  evaluate_at_submission(workflow, identity, reader);
  append_missing(missing, reader.missing);
  add_sla(workflow, traversal.path, configuration, identity, traversal);

  // The workflow's own defaults may have given the job its name node.
  if (traversal.callers.empty()) {
    traversal.compiled.name_node = identity.file_system;
    traversal.compiled.actions_differ_in_name_node =
        actions_differ_in_name_node(workflow, configuration);
  }

  traversal.callers.push_back(&workflow);
  const std::vector<Step> steps = follow_steps(workflow, configuration, identity, traversal);
  traversal.callers.pop_back();

  // A workflow that cannot run is lowered for the findings alone.
  if (!traversal.handed_over_at) {
    plan::Workflow lowered = lower(
        structure.graph, steps, {loader_, files_, configuration, identity, traversal.submission});
    if (can_run) {
      traversal.compiled.workflows[position] = std::move(lowered);
    }
  }

  append_missing(missing, missing_in(structure.graph, steps, loader_.budget));
  return missing;
}

std::vector<Step> Workflows::follow_steps(const xml::Element& workflow,
                                          const Configuration& configuration,
                                          const Identity& identity, Traversal& traversal) {
  const Graph& graph = *identity.graph;
  diagnostics::Diagnostics& out = loader_.context.diagnostics;
  std::vector<Step> steps;
  Route route(graph);

  Globals globals = traversal.globals;
  globals.insert(globals.begin(), &workflow["global"]);

  const bool asks_for_ways =
      mentions(workflow, "wf:transition") || mentions(workflow, "wf:actionExternalStatus");

  for (const std::size_t index : graph.order) {
    if (!route.comes_to(index)) {
      continue;
    }

    const std::size_t first_finding = out.size();
    const std::size_t first_lookup = loader_.lookups.size();

    Step& step = steps.emplace_back(evaluate_step(graph.nodes[index], workflow, globals, identity,
                                                  traversal.submission, configuration));
    route.take(step);
    leave_out_secrets(step, traversal.submission);

    ApplicationReader reader(traversal.submission, configuration);
    check_action(step, files_, reader);
    step.obstacle = reader.obstacle ? reader.obstacle : step.obstacle;
    add_sla(*step.node->element, traversal.path_of(*step.node), configuration, identity, traversal);

    if (step.work->name == "sub-workflow") {
      traversal.globals =
          step.work->find("propagate-configuration") != nullptr ? globals : Globals();
      follow_sub_workflow(step, configuration, identity, traversal);
    }

    // A decision with only one way is left out of the plan, but the workflow may ask where it went.
    if (asks_for_ways && step.node->kind == Node::Kind::Decision && step.next.size() == 1) {
      step.next.push_back(step.next.front());
    }

    // All that a sub-workflow does is on the path of the step that calls it.
    soften_errors(step.reach, first_finding, out);
    for (PathLookup& lookup : std::span(loader_.lookups).subspan(first_lookup)) {
      lookup.reach = std::max(lookup.reach, step.reach);
    }
  }
  return steps;
}

void Workflows::follow_sub_workflow(Step& step, const Configuration& configuration,
                                    const Identity& identity, Traversal& traversal) {
  const std::vector<const EvaluatedText*> paths = step.all("app-path");
  if (paths.empty()) {
    return;
  }

  ApplicationReader reader(traversal.submission, configuration);
  EvaluatedText path = *paths.front();
  check_call_in_property(path, reader);
  reader.require_findable(path);
  append_missing(step.missing, reader.missing);

  const xml::Element* workflow = loader_.find_application(
      path, workflow_kind, loader_.folder_of(step.work->location), configuration);
  step.callee =
      plan::SubWorkflow{static_cast<plan::WorkflowIndex>(traversal.compiled.workflows.size())};

  if (const std::optional<std::string> reason = count_visit(workflow, path, traversal)) {
    step.callee->is_too_deep = true;
    traversal.compiled.workflows.push_back(failing_workflow(*reason, reader.program.texts()));
    return;
  }

  const Caller caller{configuration, identity, traversal.run_id, traversal.callers.size() - 1};
  Configuration child = properties_for(step, caller, workflow);
  child.set(std::string(workflow_kind.path_property), path.as_setting());

  ir::Text name_node = name_node_for(step, caller);
  step.callee->arguments = take_arguments(child, name_node, reader.program);

  const ir::Text outer = std::exchange(traversal.name_node, name_node);
  std::string outer_path = std::exchange(traversal.path, traversal.path_of(*step.node));
  std::vector<MissingVariable> missing =
      follow(workflow, std::move(child), identity.run + "/" + step.node->name, traversal);
  traversal.name_node = outer;
  traversal.path = std::move(outer_path);

  const bool propagates = step.work->find("propagate-configuration") != nullptr;
  for (MissingVariable& variable : missing) {
    if (!propagates && variable.call == nullptr && !variable.name.starts_with("oozie.")) {
      variable.call = step.work;
      variable.caller_has_it = configuration.find(variable.name) != nullptr;
    }
    step.missing.push_back(std::move(variable));
  }
}

// The SLA's faults have been reported with those of its workflow or its action.
void Workflows::add_sla(const xml::Element& owner, std::string step,
                        const Configuration& configuration, const Identity& identity,
                        Traversal& traversal) {
  const xml::Element* info = owner.find("info");
  if (info == nullptr) {
    return;
  }

  ApplicationReader reader(traversal.submission, configuration);
  reader.held_back.emplace();

  WrittenSla sla = evaluate_sla(*info, [&](const xml::Text& text) {
    return reader.evaluate(text, el::Phase::Workflow, [&](const el::Call& call) {
      return call_workflow_function(call, identity, reader);
    });
  });

  sla.is_launchers = traversal.handed_over_at && *traversal.handed_over_at != step;
  sla.step = std::move(step);
  sla.obstacle = std::move(reader.obstacle);
  traversal.compiled.slas.push_back(std::move(sla));
}

// A recursion is unrolled as far as it can go, and a run that goes further fails as under Oozie.
std::optional<std::string> Workflows::count_visit(const xml::Element* workflow,
                                                  const EvaluatedText& path, Traversal& traversal) {
  const std::int64_t max_depth = loader_.context.settings.workflows.max_depth;
  if (std::ssize(traversal.callers) > max_depth) {
    return fmt::format("sub-workflows cannot nest more than {} deep", max_depth);
  }

  const bool is_repeated = std::ranges::any_of(traversal.callers, [&](const xml::Element* caller) {
    return std::ranges::count(traversal.callers, caller) > 1;
  });
  if (is_repeated && ++traversal.repeated_visits > max_repeated_visits) {
    return fmt::format("a recursion is unrolled for {} calls at most", max_repeated_visits);
  }
  if (is_repeated || workflow == nullptr || ++traversal.visits <= max_visits) {
    return std::nullopt;
  }

  std::string reason = fmt::format("a job can call sub-workflows {} times at most", max_visits);
  if (traversal.visits == max_visits + 1) {
    loader_.context.diagnostics.report(diagnostics::rules::limit, path.location, reason);
  }
  return reason;
}

}  // namespace pwc::frontend::oozie::workflow
