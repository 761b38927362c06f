#include "compiler/diff/fields.h"

#include <array>
#include <map>

#include <fmt/format.h>

#include "compiler/diff/schedules.h"
#include "compiler/inspect/outline.h"
#include "compiler/inspect/run_view.h"
#include "runtime/plan/execution_names.h"

namespace pwc::diff {
namespace {

using Parts = std::vector<Line::Part>;

class FieldLister {
 public:
  explicit FieldLister(const plan::Plan& plan) : expressions_(plan.expressions) {}

  void list(const plan::Job& job, const plan::Batch& batch) {
    add_list("requires", job.needs).is_set = true;
    add_list("produces", job.products).is_set = true;

    for (const plan::Step& step : batch.steps) {
      if (batch.is_composite) {
        list_step(step);
      } else {
        add_list("command", step.commands);
      }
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
      add("kick-off-time", {time::format_instant(*action.kick_off)});
    }
    if (!action.name_node.empty()) {
      add("name node", {action.name_node});
    }
    add("app-path", {action.app_path});
    for (const plan::Property& property : action.config) {
      add("property " + string(property.name), {property.value});
    }

    list_workflows(action);
    for (const plan::Sla& sla : action.slas) {
      list_sla(sla);
    }

    for (Field& field : fields) {
      field.needs_example = true;
    }
  }

  std::vector<Field> fields;

 private:
  const std::string& string(plan::StringId id) const { return expressions_.strings[id]; }

  Field& named(const std::string& name) {
    const auto [entry, is_new] = positions_.try_emplace(name, fields.size());
    return is_new ? fields.emplace_back(Field{name}) : fields[entry->second];
  }

  Field& add(const std::string& name, Parts parts) {
    Field& field = named(name);
    field.lines.push_back({std::move(parts)});
    return field;
  }

  Field& add_list(const std::string& name, const plan::List& list) {
    Field& field = named(name);
    for (const plan::Entry& entry : list) {
      field.lines.push_back({{entry.text}, entry.span});
    }
    return field;
  }

  // Each command names its step, so that one that moves to the next step is a change.
  void list_step(const plan::Step& step) {
    add("step", {step.id});

    for (const plan::Entry& command : step.commands) {
      named("command").lines.push_back({{step.id, ": ", command.text}, command.span});
    }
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
        named(name).lines.push_back(line_of(search));
      }

      add_list(name, event.uris);
      add(name + " done-flag",
          {string(event.done_flag).empty() ? "none" : string(event.done_flag)});
    }
  }

  Line line_of(const plan::Search& search) const {
    const bool is_latest = search.direction == plan::Search::Direction::Latest;
    const time::Recurrence& instances = expressions_.recurrences[search.instances];

    Parts parts{is_latest ? "latest, numbers " : "future, numbers ", search.nearest, " to ",
                search.farthest};
    if (!is_latest) {
      parts.insert(parts.end(), {" within ", search.limit});
    }

    parts.emplace_back(fmt::format(", of the instances {} from {}, like ",
                                   describe_frequency(instances),
                                   time::format_instant(instances.origin)));
    parts.emplace_back(search.uri);
    return {.parts = std::move(parts), .instances = search.instances};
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
    add("timeout", {std::to_string(controls.timeout)});
    add("concurrency", {std::to_string(controls.concurrency)});
    add("throttle", {std::to_string(controls.throttle)});
    add("execution", {plan::name_of(controls.execution)});
  }

  void list_sla(const plan::Sla& sla) {
    const std::string name = sla.step.empty() ? "sla " : fmt::format("node {} sla ", sla.step);
    add(name + "nominal-time", {WallTimeOf{sla.nominal_time}, " UTC"});

    const auto add_limit = [&](const char* term, std::optional<plan::NumberId> limit, bool mails) {
      if (limit) {
        const std::string contacts =
            mails ? fmt::format(", or mail to {}", fmt::join(sla.contacts, ", ")) : "";
        add(name + term, {*limit, " seconds" + contacts});
      }
    };

    add_limit("should-start", sla.should_start, sla.mails_start);
    add_limit("should-end", sla.should_end, sla.mails_end);
    add_limit("max-duration", sla.max_duration, sla.mails_duration);

    if (sla.is_silent) {
      add(name + "alerts disabled", {*sla.is_silent});
    }
  }

  void list_workflows(const plan::Action& action) {
    const std::vector<inspect::NodeOutline> nodes = inspect::outline_of(expressions_, action);
    add("workflow start", {nodes.front().path});

    for (const inspect::NodeOutline& node : nodes) {
      add("node " + node.path, {node.type});
      for (const inspect::NodeOutline::Fact& fact : node.facts) {
        add(fmt::format("node {} {}", node.path, fact.label), parts_of(fact));
      }
    }
  }

  static Parts parts_of(const inspect::NodeOutline::Fact& fact) {
    // Quotes show where an argument ends.
    const std::string quote = fact.label == "command" ? "'" : "";
    Parts parts;

    for (const auto& word : fact.words) {
      const bool is_first = parts.empty();
      parts.emplace_back(is_first ? "" : " " + quote);
      std::visit([&](const auto& part) { parts.emplace_back(part); }, word);
      parts.emplace_back(is_first ? "" : quote);
    }
    if (fact.content) {
      parts.insert(parts.end(), {": ", *fact.content});
    }
    return parts;
  }

  const plan::Expressions& expressions_;
  std::map<std::string, std::size_t> positions_;
};

}  // namespace

std::vector<Field> fields_of(const plan::Plan& plan, const plan::Job& job) {
  FieldLister lister(plan);
  std::visit([&](const auto& work) { lister.list(job, work); }, job.work);
  return std::move(lister.fields);
}

}  // namespace pwc::diff
