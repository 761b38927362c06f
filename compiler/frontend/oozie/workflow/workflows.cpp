#include "compiler/frontend/oozie/workflow/workflows.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules/common.h"
#include "compiler/diagnostics/rules/oozie.h"
#include "compiler/frontend/oozie/workflow/lower.h"
#include "compiler/frontend/oozie/workflow/rules.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Oozie's own limit.
constexpr std::size_t max_depth = 50;

// Sub-workflows that each call several others multiply.
constexpr std::size_t max_visits = 5000;

// The second round of a recursion shows what the workflow passes to itself. Later ones get the
// same names.
constexpr std::ptrdiff_t max_rounds = 2;

using Names = std::set<std::string>;

bool wants_forks_checked(const Configuration& configuration) {
  const Setting* setting = configuration.find("oozie.wf.validate.ForkJoin");
  return setting == nullptr || !absl::EqualsIgnoreCase(setting->value.literal(), "false");
}

// The names whose absence fails the workflow whichever way its decisions go.
Names needed_on_every_branch(const Graph& graph, const std::vector<Step>& steps) {
  std::vector<Names> needed(graph.nodes.size());

  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    Names& names = needed[step->node - graph.nodes.data()];

    for (const std::size_t next : step->next) {
      names.insert(needed[next].begin(), needed[next].end());
    }
    for (const std::size_t next : step->next) {
      if (step->node->kind == Node::Kind::Decision) {
        std::erase_if(names, [&](const std::string& name) { return !needed[next].contains(name); });
      }
    }

    for (const Missing& variable : step->missing) {
      if (variable.effect != Missing::Effect::FailsBranch) {
        names.insert(variable.name);
      }
    }
  }
  return needed.front();
}

std::vector<Missing> missing_in(const Graph& graph, const std::vector<Step>& steps) {
  const Names needed = needed_on_every_branch(graph, steps);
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

void append_missing(std::vector<Missing>& to, const std::vector<Missing>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

Configuration passed_on(const Step& step, const Configuration& parent) {
  Configuration child;

  if (step.work->find("propagate-configuration") != nullptr) {
    child = parent;
  } else if (const Setting* user = parent.find("user.name")) {
    child.set("user.name", *user);
  }

  for (const Part& part : step.parts) {
    if (part.path.starts_with(configuration_prefix)) {
      child.set(part.path.substr(configuration_prefix.size()), part.written.as_setting());
    }
  }
  return child;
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
  follow_from_top(workflow, std::move(configuration), {submission, "workflow"});
}

std::optional<plan::Workflow> Workflows::compile(const xml::Element& workflow,
                                                 Configuration configuration,
                                                 const ir::Text& run_id, Submission& submission) {
  const Outcome outcome = follow_from_top(workflow, std::move(configuration), {submission, run_id});

  if (outcome.graph == nullptr) {
    return std::nullopt;
  }
  return lower(*outcome.graph, outcome.steps, session_);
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

Workflows::Outcome Workflows::follow_from_top(const xml::Element& workflow,
                                              Configuration configuration, Descent descent) {
  Outcome outcome = follow(workflow, std::move(configuration), descent);
  append_missing(descent.submission.missing, outcome.missing);
  return outcome;
}

Workflows::Outcome Workflows::follow(const xml::Element& workflow, Configuration configuration,
                                     Descent& descent) {
  Outcome outcome;
  outcome.missing = apply_defaults(session_, workflow, workflow_kind, configuration);
  outcome.graph = graph_of(workflow, configuration);

  Reader reader(descent.submission, configuration);
  const Identity identity{descent.run_id,
                          reader.evaluate(workflow.attribute("name"), el::Place::Name).value};
  evaluate_all(workflow["info"], identity, reader);
  append_missing(outcome.missing, reader.missing);

  if (outcome.graph == nullptr) {
    return outcome;
  }

  const Graph& graph = *outcome.graph;
  std::vector<bool> is_reached(graph.nodes.size());
  is_reached.front() = true;
  descent.callers.push_back(&workflow);

  for (const std::size_t index : graph.order) {
    if (!is_reached[index]) {
      continue;
    }

    Step step =
        evaluate_step(graph.nodes[index], workflow, identity, descent.submission, configuration);
    check_environment(step, reader);
    if (step.work->name == "sub-workflow") {
      append_missing(step.missing, follow_sub_workflow(step, configuration, descent));
    }

    for (const std::size_t next : step.next) {
      is_reached[next] = true;
    }
    outcome.steps.push_back(std::move(step));
  }

  descent.callers.pop_back();
  append_missing(outcome.missing, missing_in(graph, outcome.steps));
  return outcome;
}

std::vector<Missing> Workflows::follow_sub_workflow(const Step& step,
                                                    const Configuration& configuration,
                                                    Descent& descent) {
  const std::vector<const Written*> paths = step.all("app-path");
  if (paths.empty()) {
    return {};
  }

  Reader reader(descent.submission, configuration);
  Written path = *paths.front();
  reader.require_findable(path);

  const xml::Element* workflow =
      session_.find_application(path, workflow_kind, session_.folder_of(step.work->span));
  if (workflow == nullptr || std::ranges::count(descent.callers, workflow) == max_rounds ||
      descent.visits > max_visits) {
    return reader.missing;
  }

  if (++descent.visits > max_visits || descent.callers.size() > max_depth) {
    reader.report(diagnostics::rules::limit, path.span,
                  fmt::format("a job's sub-workflows can nest {} deep, and be called {} times",
                              max_depth, max_visits));
    descent.visits = max_visits + 1;
    return reader.missing;
  }

  Configuration child = passed_on(step, configuration);
  child.set(std::string(workflow_kind.path_property), path.as_setting());
  for (Missing& variable : follow(*workflow, std::move(child), descent).missing) {
    variable.caller = variable.caller.has_place() ? variable.caller : step.work->span;
    reader.missing.push_back(std::move(variable));
  }
  return reader.missing;
}

}  // namespace pwc::frontend::oozie::workflow
