#include "compiler/backend/oozie/coordinator.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/backend/common/identifiers.h"
#include "runtime/plan/execution_names.h"

namespace pwc::backend::oozie {
namespace {

// The schemas mean a name to have 39 characters at most. That leaves room for a number.
std::string unused_name(const std::string& wanted, std::set<std::string>& taken) {
  const std::string stem = make_identifier(wanted, {.max_length = 35});

  std::string name = stem;
  for (int number = 2; !taken.insert(name).second; ++number) {
    name = fmt::format("{}-{}", stem, number);
  }
  return name;
}

// A server's defaults are not the specification's, so none is left to it.
Markup controls_of(const plan::Controls& controls) {
  return parent("controls",
                {{"timeout", std::to_string(std::min<std::int64_t>(controls.timeout, INT32_MAX))},
                 {"concurrency", std::to_string(controls.concurrency)},
                 {"execution", plan::name_of(controls.execution)},
                 {"throttle", std::to_string(controls.throttle)}});
}

}  // namespace

std::string Coordinator::add_dataset(const Dataset& dataset, const time::Recurrence& instances,
                                     const time::Zone& zone) {
  std::string name = unused_name(dataset.name, dataset_names_);

  datasets_.push_back(
      parent("dataset",
             {{"uri-template", dataset.uri_template}, {"done-flag", literal(dataset.done_flag)}},
             {{"name", name},
              {"frequency", frequency_of(instances)},
              {"initial-instance", clock_.format(instances.origin)},
              {"timezone", zone_name(zone)}}));
  return name;
}

const std::string& Coordinator::dataset_for(const Dataset& dataset, const InstanceRange& range) {
  const time::Recurrence& instances = range.instances;
  const auto [entry, is_new] = datasets_by_key_.try_emplace(
      fmt::format("{} {} {} {} {}", dataset.uri_template, frequency_of(instances), instances.origin,
                  instances.zone.name(), dataset.done_flag));

  if (is_new) {
    entry->second = add_dataset(dataset, instances, instances.zone);
  }
  return entry->second;
}

std::string Coordinator::add_input(const Dataset& dataset, const InstanceRange& range) {
  const std::string& declared = dataset_for(dataset, range);
  std::vector<Markup> elements = range.elements(clock_);

  const bool is_list = elements.front().name == "instance";
  const auto [entry, is_new] = inputs_by_key_.try_emplace(
      is_list ? declared : declared + elements.front().text + elements.back().text, inputs.size());
  if (is_new) {
    inputs.push_back(
        parent("data-in", {}, {{"name", new_event_name(declared)}, {"dataset", declared}}));
  }

  Markup& input = inputs[entry->second];
  for (Markup& element : elements) {
    if (is_new || std::ranges::count(input.children, element.text, &Markup::text) == 0) {
      input.children.push_back(std::move(element));
    }
  }
  return input.attributes.front().second;
}

std::string Coordinator::add_output(const Dataset& dataset, const InstanceRange& range) {
  const std::string& declared = dataset_for(dataset, range);
  std::string name = new_event_name("flag");

  outputs.push_back(
      parent("data-out", range.elements(clock_), {{"name", name}, {"dataset", declared}}));
  return name;
}

std::string Coordinator::new_event_name(const std::string& wanted) {
  return unused_name(wanted, event_names);
}

Markup Coordinator::finish(const std::string& name, const plan::Schedule& schedule,
                           const time::Zone& zone, const plan::Controls& controls,
                           const std::string& app_path) const {
  Markup root =
      parent("coordinator-app", {controls_of(controls)}, schedule_attributes(schedule, clock_));
  root.space = logic.empty() ? "uri:oozie:coordinator:0.4" : "uri:oozie:coordinator:0.5";
  root.attributes.emplace(root.attributes.begin(), "name", literal(name));
  root.attributes.emplace_back("timezone", zone_name(zone));

  add_list(root, "datasets", datasets_);
  add_list(root, "input-events", inputs);
  add_list(root, "input-logic", logic);
  add_list(root, "output-events", outputs);

  Markup workflow = parent("workflow", {{"app-path", app_path}});
  add_list(workflow, "configuration", configuration);

  Markup& action = root.children.emplace_back(parent("action", {}));
  action.children.push_back(std::move(workflow));
  if (sla) {
    action.children.push_back(*sla);
  }
  return root;
}

}  // namespace pwc::backend::oozie
