#include "compiler/frontend/oozie/workflow/lower.h"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/server.h"
#include "compiler/frontend/oozie/workflow/action_checks.h"
#include "compiler/frontend/oozie/workflow/action_types.h"
#include "compiler/frontend/oozie/workflow/launcher_settings.h"
#include "compiler/frontend/oozie/workflow/survey.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

constexpr std::int64_t max_retries = 1000;
constexpr std::int64_t max_retry_minutes = std::int64_t{366} * 24 * 60;
constexpr std::int64_t default_retry_minutes = 10;

struct CommandType {
  std::string_view name;
  void (*lower)(Action&);

  // The client is the usual name of the program that does the work.
  std::string_view client;

  // The settings of Oozie's launcher apply to most clients.
  bool has_launcher = true;
};

constexpr auto command_types = std::to_array<CommandType>({
    {"distcp", lower_distcp, "hadoop"},
    {"git", lower_git, "git", false},
    {"hive", lower_hive, "hive"},
    {"hive2", lower_hive2, "beeline"},
    {"java", lower_java, "java"},
    {"map-reduce", lower_map_reduce, "mapred"},
    {"pig", lower_pig, "pig"},
    {"shell", lower_shell, "sh"},
    {"spark", lower_spark, "spark-submit"},
    {"sqoop", lower_sqoop, "sqoop"},
    {"ssh", lower_ssh, "ssh", false},
});

bool is_stock_type(const xml::Element& work) {
  return work.space.starts_with("uri:oozie:") &&
         (work.name == "sub-workflow" || work.name == "fs" || work.name == "email" ||
          std::ranges::count(command_types, work.name, &CommandType::name) > 0);
}

bool is_passed_through(const Step& step) {
  return step.node->kind == Node::Kind::Start ||
         (step.node->kind == Node::Kind::Decision && step.next.size() == 1 && !step.has_mistake());
}

plan::Mail lower_email(const Action& action) {
  ir::Texts& texts = action.program.texts();
  const auto text_of = [&](std::string_view path) {
    return texts.store(action.step.all(path).empty() ? ""
                                                     : action.step.all(path).front()->value.text);
  };

  Words attachments = split_words(action.text("attachment"), ", \n");
  for (ir::Text& path : attachments) {
    path = is_relative_text(path) ? action.deployed(path)
                                  : on_file_system_of(action.file_system(), path, action.program);
  }

  return {.to = text_of("to"),
          .cc = text_of("cc"),
          .bcc = text_of("bcc"),
          .subject = text_of("subject"),
          .body = text_of(action.has("message") ? "message" : "body"),
          .content_type =
              action.has("content_type") ? text_of("content_type") : texts.store("text/plain"),
          .attachments = texts.store(join_words(attachments, ","))};
}

std::vector<plan::Operation> operations_of(Action& action) {
  const xml::Element& work = *action.step.work;
  if (!is_stock_type(work)) {
    throw Obstacle{
        fmt::format("the action type `{}`", work.name), work.location,
        !is_listed(work.name, action.application.loader.context.settings.server.action_types)};
  }

  check_default_files(action);

  if (action.step.callee) {
    check_class_path_inheritance(action);
    return {*action.step.callee};
  }
  if (work.name == "fs") {
    return lower_file_commands(work, action);
  }
  if (work.name == "email") {
    return {lower_email(action)};
  }

  const auto* type = std::ranges::find(command_types, work.name, &CommandType::name);
  std::vector<plan::Operation> operations = lower_file_commands(work["prepare"], action);
  if (type->has_launcher) {
    apply_launcher_settings(action, type->client);
    check_unsplit_values(action);
  }

  type->lower(action);
  if (action.command.has_secret_word()) {
    action.report_secret_in_arguments();
  }

  operations.emplace_back(std::move(action.command.invocation));
  return operations;
}

std::int64_t retry_number(const Step& step, std::string_view name, std::int64_t otherwise,
                          std::int64_t most) {
  const EvaluatedText* evaluated = step.value_of(step.node->element->attribute(name));
  if (evaluated == nullptr || evaluated->value.text == ir::Text()) {
    return otherwise;
  }

  const std::optional<std::int64_t> number = el::parse_integer(evaluated->word());
  if (!evaluated->value.is_constant() || !number) {
    throw Obstacle{fmt::format("a `{}` that is not a fixed number", name), evaluated->location};
  }
  return std::clamp<std::int64_t>(*number, 0, most);
}

plan::Retry retry_of(const Step& step) {
  const EvaluatedText* policy = step.value_of(step.node->element->attribute("retry-policy"));

  return {.count = static_cast<std::int32_t>(retry_number(step, "retry-max", 0, max_retries)),
          .wait_seconds =
              60 * retry_number(step, "retry-interval", default_retry_minutes, max_retry_minutes),
          .doubles = policy != nullptr && absl::EqualsIgnoreCase(policy->word(), "exponential")};
}

class Lowering {
 public:
  Lowering(const Graph& graph, const ActionContext& application)
      : graph_(graph),
        application_(application),
        texts_(application.loader.context.program.texts()),
        positions_(graph.nodes.size()) {}

  plan::Workflow run(const std::vector<Step>& steps) {
    assign_positions(steps);

    diagnostics::Diagnostics& out = application_.loader.context.diagnostics;
    plan::Workflow workflow;

    for (const Step& step : steps) {
      if (!is_passed_through(step)) {
        const std::size_t first = out.size();
        workflow.nodes.push_back({texts_.intern(step.node->name), lower_step(step)});
        soften_errors(step.reach, first, out);
      }
    }
    return workflow;
  }

 private:
  using Kind = decltype(plan::WorkflowNode::kind);

  void assign_positions(const std::vector<Step>& steps) {
    auto next = static_cast<plan::NodeIndex>(std::ranges::count(steps, false, is_passed_through));

    for (std::size_t index = steps.size(); index-- > 0;) {
      const Step& step = steps[index];
      positions_[step.node - graph_.nodes.data()] =
          is_passed_through(step) ? positions_[step.next.front()] : --next;
    }
  }

  std::vector<plan::NodeIndex> targets_of(const Step& step) const {
    std::vector<plan::NodeIndex> targets;
    targets.reserve(step.next.size());
    for (const std::size_t next : step.next) {
      targets.push_back(positions_[next]);
    }
    return targets;
  }

  Kind lower_step(const Step& step) {
    switch (step.node->kind) {
      case Node::Kind::End:
        return plan::End{};
      case Node::Kind::Kill:
        return plan::Kill{
            texts_.store(step.has_mistake()
                             ? "its message cannot be evaluated, because of " + step.obstacle->what
                             : step.parts.front().evaluated.value.text)};
      case Node::Kind::Fork:
        return plan::Fork{targets_of(step)};
      case Node::Kind::Join:
        return plan::Join{targets_of(step).front()};
      default:
        break;
    }

    if (step.has_mistake()) {
      return unrunnable(step, *step.obstacle);
    }

    // An action can run without its SLA.
    const auto is_lacking = [](const Part& part) {
      return !part.evaluated.is_known() && !part.path.starts_with("sla/");
    };

    if (const auto part = std::ranges::find_if(step.parts, is_lacking); part != step.parts.end()) {
      if (step.obstacle) {
        survey_obstacle(application_.loader.context, step.obstacle->what);
      }
      return step.obstacle
                 ? unrunnable(step, *step.obstacle)
                 : unrunnable(step, {"a value that is at fault", part->evaluated.location, true});
    }

    try {
      return step.node->kind == Node::Kind::Decision ? Kind(lower_decision(step))
                                                     : lower_action(step);
    } catch (const Obstacle& obstacle) {
      survey_obstacle(application_.loader.context, obstacle.what);
      return unrunnable(step, obstacle);
    }
  }

  plan::Decision lower_decision(const Step& step) {
    const std::vector<plan::NodeIndex> targets = targets_of(step);
    plan::Decision decision{.otherwise = targets.back()};

    for (const EvaluatedText* branch : step.all("case")) {
      const std::size_t index = decision.cases.size();
      if (!branch->value.is_constant() && index + 1 < targets.size()) {
        const ir::Text condition = texts_.call(pwc::el::Function::Trim, {branch->value.text});
        decision.cases.push_back({texts_.store(condition), targets[index]});
      }
    }
    return decision;
  }

  plan::Activity lower_action(const Step& step) {
    // The step's parts are looked up among each other.
    application_.loader.budget.spend(step.parts.size() * cost::of_search(step.parts.size()));

    Action action(step, application_);
    return {.type = texts_.intern(step.work->name),
            .operations = operations_of(action),
            .retry = retry_of(step),
            .on_ok = positions_[step.next[0]],
            .on_error = positions_[step.next[1]]};
  }

  plan::Unrunnable unrunnable(const Step& step, const Obstacle& obstacle) {
    DocumentLoader& loader = application_.loader;
    const std::string reason =
        fmt::format("pwc-run cannot run `{}`, because of {}", step.node->name, obstacle.what);

    if (!obstacle.is_reported) {
      loader.context.diagnostics
          .report(diagnostics::rules::unrunnable_node, obstacle.location, reason)
          .help(fmt::format("to leave this workflow to the launcher, add `\"{}\"` to `hand_over` "
                            "under `[workflows]` in pwc.toml",
                            loader.shown_path(loader.path_of(step.work->location))));
    }

    plan::Unrunnable node{.reason = texts_.intern(reason),
                          .type = texts_.intern(step.work->name),
                          .transitions = targets_of(step)};
    for (const Part& part : step.parts) {
      if (part.evaluated.is_known() && !part.path.starts_with("credentials/")) {
        node.settings.push_back(
            {texts_.intern(part.path), texts_.store(part.evaluated.value.text)});
      }
    }
    return node;
  }

  const Graph& graph_;
  const ActionContext& application_;
  ir::Texts& texts_;

  // Each node of the graph maps to where it or its stand-in is in the plan.
  std::vector<plan::NodeIndex> positions_;
};

}  // namespace

void check_action_type(const Node& node, const Context& context) {
  if (node.kind == Node::Kind::Action && !is_stock_type(node.element->children.front())) {
    const xml::Element& work = node.element->children.front();
    check_server_action(work.name, work.location, context);
  }
}

std::string_view client_of(std::string_view type) {
  const auto* found = std::ranges::find(command_types, type, &CommandType::name);
  return found != command_types.end() ? found->client : "";
}

plan::Workflow lower(const Graph& graph, const std::vector<Step>& steps,
                     const ActionContext& application) {
  return Lowering(graph, application).run(steps);
}

}  // namespace pwc::frontend::oozie::workflow
