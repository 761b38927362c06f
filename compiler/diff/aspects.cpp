#include "compiler/diff/aspects.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/inspect/run_view.h"

namespace pwc::diff {
namespace {

using Parts = std::vector<Line::Part>;

class AspectLister {
 public:
  explicit AspectLister(const plan::Plan& plan) : expressions_(plan.expressions) {}

  void list(const plan::Job& job, const plan::Batch& batch) {
    add_list("requires", job.needs).is_set = true;
    add_list("produces", job.products).is_set = true;

    for (const plan::Step& step : batch.steps) {
      if (batch.is_composite) {
        add("step", {step.id});
      }
      add_list("command", step.commands);
    }

    if (batch.priority != plan::Batch().priority) {
      add("priority", {std::to_string(batch.priority)});
    }
    if (batch.state != plan::Batch::State::Wait) {
      add("state", {std::string(inspect::name_of(batch.state))});
    }
    if (batch.start_after) {
      add("start_after", {WallTimeOf{*batch.start_after}}).needs_example = true;
    }
    if (batch.exec_node) {
      add("exec_node", {*batch.exec_node});
    }
    if (batch.exec_host) {
      add("exec_host", {*batch.exec_host});
    }

    for (const plan::Hook& hook : batch.hooks) {
      list_hook(hook);
    }
  }

  void list(const plan::Job& /*job*/, const plan::Action& action) {
    list_events("input", action.inputs);
    list_events("output", action.outputs);
    list_logic(action);
    list_controls(action.controls);

    if (action.kick_off) {
      add("kick-off-time", {plan::format_instant(*action.kick_off)});
    }
    add("app-path", {action.app_path});
    for (const plan::Property& property : action.config) {
      add("property " + string(property.name), {property.value});
    }

    if (action.workflow) {
      list_workflow(*action.workflow);
    }

    for (Aspect& aspect : aspects) {
      aspect.needs_example = true;
    }
  }

  std::vector<Aspect> aspects;

 private:
  const std::string& string(plan::StringId id) const { return expressions_.strings[id]; }

  Aspect& named(const std::string& name) {
    const auto found = std::ranges::find(aspects, name, &Aspect::name);
    return found != aspects.end() ? *found : aspects.emplace_back(Aspect{name});
  }

  Aspect& add(const std::string& name, Parts parts) {
    Aspect& aspect = named(name);
    aspect.lines.push_back({std::move(parts)});
    return aspect;
  }

  Aspect& add_list(const std::string& name, const plan::List& list) {
    Aspect& aspect = named(name);
    for (const plan::Entry& entry : list) {
      aspect.lines.push_back({{entry.text}, entry.span});
    }
    return aspect;
  }

  void list_hook(const plan::Hook& hook) {
    const std::string kind(inspect::name_of(hook.kind));
    add("hook", {kind});

    for (const plan::HookProperty& property : hook.properties) {
      add_list(kind + " " + string(property.name), property.value);
    }
  }

  void list_events(const std::string& direction, const std::vector<plan::Event>& events) {
    for (const plan::Event& event : events) {
      const std::string name = direction + " " + string(event.name);

      for (const plan::Search& search : event.searches) {
        const bool is_latest = search.direction == plan::Search::Direction::Latest;
        const plan::Recurrence& instances = expressions_.recurrences[search.instances];

        add(name, {is_latest ? "latest, numbers " : "future, numbers ", search.nearest, " to ",
                   search.farthest, " within ", search.limit,
                   ", of the instances from " + plan::format_instant(instances.origin) + " like ",
                   search.uri});
      }

      add_list(name, event.uris);
      add(name + " done-flag",
          {string(event.done_flag).empty() ? "none" : string(event.done_flag)});
    }
  }

  void list_logic(const plan::Action& action) {
    constexpr std::array kinds{"inputs", "and", "or"};

    for (const plan::Condition& condition : action.logic) {
      std::string words = kinds[static_cast<std::size_t>(condition.kind)];

      for (const std::uint32_t operand : condition.operands) {
        const bool is_input = condition.kind == plan::Condition::Kind::Inputs;
        words +=
            is_input ? " " + string(action.inputs[operand].name) : fmt::format(" #{}", operand + 1);
      }
      if (condition.minimum >= 0) {
        words += fmt::format(", at least {} after {} minutes", condition.minimum, condition.wait);
      }
      if (!string(condition.name).empty()) {
        words += ", named " + string(condition.name);
      }
      add("input-logic", {words});
    }
  }

  void list_controls(const plan::Controls& controls) {
    constexpr std::array orders{"FIFO", "LIFO", "LAST_ONLY", "NONE"};

    add("timeout", {std::to_string(controls.timeout)});
    add("concurrency", {std::to_string(controls.concurrency)});
    add("throttle", {std::to_string(controls.throttle)});
    add("execution", {orders[static_cast<std::size_t>(controls.execution)]});
  }

  void list_workflow(const plan::Workflow& workflow) {
    if (!workflow.nodes.empty()) {
      add("workflow start", {string(workflow.nodes.front().name)});
    }

    for (const plan::WorkflowNode& node : workflow.nodes) {
      const std::string name = "node " + string(node.name);
      std::visit([&](const auto& kind) { list_node(workflow, name, kind); }, node.kind);
    }
  }

  void list_node(const plan::Workflow& /*workflow*/, const std::string& name, const plan::End&) {
    add(name, {"end"});
  }

  void list_node(const plan::Workflow& /*workflow*/, const std::string& name,
                 const plan::Kill& kill) {
    add(name, {"kill: ", kill.message});
  }

  void list_node(const plan::Workflow& workflow, const std::string& name,
                 const plan::ShellAction& shell) {
    Parts command{shell.program};
    for (const plan::TextId argument : shell.arguments) {
      command.insert(command.end(), {" '", argument, "'"});
    }
    add(name, command);

    for (const plan::TextId variable : shell.environment) {
      add(name + " env-var", {variable});
    }
    for (const plan::Attachment& file : shell.files) {
      add(name + " file " + string(file.name), {string(file.content)});
    }
    add(name + " ok", {string(workflow.nodes[shell.on_ok].name)});
    add(name + " error", {string(workflow.nodes[shell.on_error].name)});
  }

  void list_node(const plan::Workflow& workflow, const std::string& name,
                 const plan::Unrunnable& node) {
    add(name, {string(node.type)});

    for (const plan::Property& setting : node.settings) {
      add(name + " " + string(setting.name), {setting.value});
    }
    for (const plan::NodeIndex next : node.transitions) {
      add(name + " leads to", {string(workflow.nodes[next].name)});
    }
  }

  const plan::Expressions& expressions_;
};

}  // namespace

std::vector<Aspect> aspects_of(const plan::Plan& plan, const plan::Job& job) {
  AspectLister lister(plan);
  std::visit([&](const auto& work) { lister.list(job, work); }, job.work);
  return std::move(lister.aspects);
}

}  // namespace pwc::diff
