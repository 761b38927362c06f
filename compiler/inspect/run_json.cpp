#include <array>

#include "compiler/inspect/run_formats.h"
#include "runtime/support/json.h"

namespace pwc::inspect {
namespace {

using support::Json;

Json optional_text(const RunView& run, std::optional<plan::TextId> text) {
  return text ? Json(run(*text)) : Json();
}

// Only `sh` has commands of its own. What a step of a declared type becomes is listed by its id.
void add_steps(Json& row, const RunView& run, const plan::Batch& batch) {
  row["type"] = batch.is_composite ? "composite" : run(batch.steps.front().type);
  row["commands"] = Json::array();
  row["steps"] = Json::array();

  for (const plan::Step& step : batch.steps) {
    const bool is_sh = run(step.type) == "sh";
    const RunView::Strings commands = run(step.commands);
    if (!is_sh) {
      row["becomes"][run(step.id)] = commands;
    }

    Json& holder = batch.is_composite ? row["steps"].emplace_back() : row;
    holder["id"] = run(batch.is_composite ? step.id : run.job().id);
    holder["commands"] = is_sh ? commands : RunView::Strings();
  }
}

Json hook_value(const RunView& run, const plan::HookProperty& property) {
  const RunView::Strings values = run(property.value);
  if (property.form == plan::HookProperty::Form::Strings || values.size() != 1) {
    return values;
  }
  if (property.form == plan::HookProperty::Form::Json && Json::accept(values.front())) {
    return Json::parse(values.front());
  }
  return values.front();
}

Json hook_list(const RunView& run, const plan::Batch& batch) {
  Json hooks = Json::array();
  for (const plan::Hook& hook : batch.hooks) {
    Json& object = hooks.emplace_back();
    object["kind"] = name_of(hook.kind);
    for (const plan::HookProperty& property : hook.properties) {
      object.emplace(run(property.name), hook_value(run, property));
    }
  }
  return hooks;
}

void add_work(Json& row, const RunView& run, const plan::Batch& batch) {
  add_steps(row, run, batch);
  row["requires"] = run.needs();
  row["produces"] = run.products();
  row["priority"] = batch.priority;
  row["state"] = name_of(batch.state);
  row["start_after"] =
      batch.start_after ? Json(time::format_wall_time(run(*batch.start_after))) : Json();
  row["exec_node"] = optional_text(run, batch.exec_node);
  row["exec_host"] = optional_text(run, batch.exec_host);
  row["hooks"] = hook_list(run, batch);
}

Json event_table(const RunView& run, const std::vector<plan::Event>& events) {
  Json table = Json::object();
  for (const plan::Event& event : events) {
    table[run(event.name)] = run.uris(event);
  }
  return table;
}

void add_work(Json& row, const RunView& run, const plan::Action& action) {
  row["nominal_time"] = time::format_instant(run.moment().time);
  row["inputs"] = event_table(run, action.inputs);
  row["waits_for"] = run.tested_paths(action);
  row["outputs"] = event_table(run, action.outputs);
  row["app_path"] = run(action.app_path);

  Json& config = row["config"] = Json::object();
  for (const auto& [name, value] : run.config(action)) {
    config[name] = value;
  }
}

Json deadline_object(const RunView& run, const plan::Deadline& deadline) {
  constexpr std::array kinds{"start", "end", "duration"};

  Json object;
  object["kind"] = kinds.at(static_cast<std::size_t>(deadline.kind));
  if (deadline.kind == plan::Deadline::Kind::Duration) {
    object["seconds"] = deadline.seconds;
  } else {
    object["time"] = run.format(deadline.seconds);
  }

  object["step"] = deadline.step.empty() ? Json() : Json(deadline.step);
  object["contacts"] = deadline.contacts;
  object["alerts"] = !deadline.is_silent;
  return object;
}

// A run has each of these keys only if it has such a limit.
void add_limits(Json& row, const RunView& run) {
  if (const std::optional<time::Instant> end = run.end_deadline()) {
    row["deadline"] = run.format(*end);
  }
  for (const plan::Deadline& deadline : run.deadlines()) {
    row["deadlines"].push_back(deadline_object(run, deadline));
  }
  if (const std::optional<time::Instant> time = run.give_up_time()) {
    row["gives_up"] = run.format(*time);
  }
  if (const RunView::Strings pools = run.pools(); !pools.empty()) {
    row["pools"] = pools;
  }
}

}  // namespace

std::string run_to_json(const RunView& run) {
  Json row;
  row["id"] = run(run.job().id);
  row["date"] = time::format_date(run.moment().day);
  std::visit([&](const auto& work) { add_work(row, run, work); }, run.job().work);
  add_limits(row, run);

  return support::to_json_text(row) + "\n";
}

}  // namespace pwc::inspect
