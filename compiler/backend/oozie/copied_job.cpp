#include "compiler/backend/oozie/copied_job.h"

#include <algorithm>
#include <utility>

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/backend/common/fixed_settings.h"
#include "compiler/backend/common/identifiers.h"
#include "compiler/backend/oozie/bundle.h"
#include "compiler/backend/oozie/coordinator.h"
#include "compiler/backend/oozie/sla.h"
#include "runtime/plan/evaluate.h"

namespace pwc::backend::oozie {
namespace {

// The limit is the size of the column in Oozie's database.
constexpr std::size_t max_job_name = 255;

// A need that reaches past the end of the PBC jobs' dates is cut short on this many days at most.
constexpr std::int64_t days_at_the_end = 62;

std::string& attribute_of(Markup& element, std::string_view name) {
  return std::ranges::find(element.attributes, name, &Attributes::value_type::first)->second;
}

// The text is escaped for the first evaluation, which leaves the time fields as they are.
std::string template_literal(const std::string& uri_template) {
  std::vector<std::pair<std::string, std::string>> fields;
  for (const char* name : {"YEAR", "MONTH", "DAY", "HOUR", "MINUTE"}) {
    const std::string field = fmt::format("${{{}}}", name);
    fields.emplace_back(literal(field), field);
  }
  return absl::StrReplaceAll(literal(uri_template), fields);
}

void rename_output(Markup& element, const std::string& from, const std::string& to) {
  for (const char* function : {"Out", "OutPartitions", "OutPartitionValue"}) {
    for (const char quote : {'\'', '"'}) {
      const auto call = [&](const std::string& name) {
        return fmt::format("{0}({1}{2}{1}", function, quote, name);
      };
      absl::StrReplaceAll({{call(from), call(to)}}, &element.text);
    }
  }
  for (Markup& child : element.children) {
    rename_output(child, from, to);
  }
}

Coordinator coordinator_of(const ir::OozieCoordinator& source, std::optional<Markup> sla) {
  Coordinator coordinator(ServerClock{source.clock});
  coordinator.inputs = source.inputs;
  coordinator.logic = source.logic;
  coordinator.outputs = source.outputs;
  coordinator.configuration = source.configuration;
  coordinator.sla = std::move(sla);

  std::map<std::string, std::string> datasets;
  for (const ir::OozieDataset& dataset : source.datasets) {
    const Dataset declared{dataset.name, template_literal(dataset.uri_template), dataset.done_flag};
    datasets[dataset.name] = coordinator.add_dataset(declared, dataset.instances, dataset.zone);
  }

  std::vector<Markup*> hiding;
  for (std::vector<Markup>* events : {&coordinator.inputs, &coordinator.outputs}) {
    for (Markup& event : *events) {
      attribute_of(event, "dataset") = datasets.at(attribute_of(event, "dataset"));
      if (!coordinator.event_names.insert(attribute_of(event, "name")).second) {
        hiding.push_back(&event);
      }
    }
  }

  // In Oozie, an output hides the input of its name.
  for (Markup* output : hiding) {
    std::string& name = attribute_of(*output, "name");
    const std::string old_name = std::exchange(name, coordinator.new_event_name(name));

    for (Markup& setting : coordinator.configuration) {
      rename_output(setting, old_name, name);
    }
    if (coordinator.sla) {
      rename_output(*coordinator.sla, old_name, name);
    }
  }
  return coordinator;
}

// A done-flag says nothing of the other jobs that write the same data, so the action waits for each
// one's own flag too.
void add_flags(const std::vector<Input>& inputs, Coordinator& coordinator, const plan::Job& job,
               const Context& context, Deployment& deployment) {
  const plan::Plan& plan = context.program.plan();
  const time::Day start = extent(plan.schedules[job.schedule], plan.zone).first;
  std::set<std::string> names;

  for (const Input& input : inputs) {
    const auto is_at_the_end = [&](const RunGroup& group) {
      return group.days.extent().first > plan.dates.last - days_at_the_end;
    };
    const std::optional<InstanceRange>& range = input.groups->front().range;

    if (!range || !std::all_of(input.groups->begin() + 1, input.groups->end(), is_at_the_end)) {
      context
          .cannot_express(input.need, "an input whose PBC producers differ from action to action")
          .help("split the coordinator where they change");
      return;
    }

    names.insert(coordinator.add_input(input.dataset, *range));
    deployment.lints.insert("lone-instance");
    if (start <= plan.zone.day_at(range->instances.origin)) {
      deployment.lints.insert("before-initial-instance");
    }
  }

  if (!coordinator.logic.empty() && !names.empty()) {
    for (const std::string& name : names) {
      coordinator.logic.push_back(parent("data-in", {}, {{"dataset", name}}));
    }
    coordinator.logic = {parent("and", coordinator.logic)};
  }
}

// A cron ignores the zone, but for a fault in Oozie that shifts some actions when its clocks
// change.
time::Zone zone_of(const ir::OozieCoordinator& source, const plan::Schedule& schedule) {
  const auto reads_zone = [](const Markup& event) {
    return std::ranges::any_of(event.children, [](const Markup& instance) {
      return absl::StrContains(instance.text, "tzOffset");
    });
  };

  const bool is_unused = std::holds_alternative<time::Cron>(schedule) &&
                         std::ranges::none_of(source.inputs, reads_zone) &&
                         std::ranges::none_of(source.outputs, reads_zone);
  return is_unused ? ServerClock{source.clock}.zone() : source.zone;
}

void add_folder(const ir::OozieApplication& application, const std::string& folder,
                const Context& context, Deployment& deployment) {
  for (const ir::WorkflowFolder::Document& document : application.folder.documents) {
    deployment.add_xml(folder + "/" + document.path, document.root,
                       "Generated by pwc from " + document.source_line, application.location,
                       context);
  }
  for (const auto& [path, content] : application.folder.files) {
    deployment.files.push_back(
        {fmt::format("{}/{}", folder, path), content, content.starts_with("#!")});
  }

  for (const std::string& path : application.folder.absent_files) {
    deployment.absent_files.insert(fmt::format("{}/{}", folder, path));
  }
}

// A bundle gives its properties to all its coordinators. Where two mean different secrets by one
// name, each takes its own from a property that starts with its identifier.
Properties with_own_secrets(const ir::OozieApplication& application, const std::string& identifier,
                            const Context& context, Deployment& deployment) {
  Properties properties = application.properties;

  for (const auto& secret : application.secrets) {
    const std::string& name = secret.first;
    const auto means_another = [&](const auto& job) {
      const auto other = job.second.application.secrets.find(name);
      return other != job.second.application.secrets.end() && other->second != secret.second;
    };

    if (std::ranges::any_of(context.program.oozie_sources().coordinators, means_another)) {
      properties[name] = fmt::format("${{{}.{}}}", identifier, name);
      deployment.secrets.insert(fmt::format("{}.{}", identifier, name));
    } else {
      deployment.secrets.insert(name);
    }
  }
  return properties;
}

// An action's id stays what it was, if a bundle can give that name.
std::string entry_name(const std::string& name, const std::string& identifier) {
  const bool is_plain = name.size() <= max_job_name && name == on_one_line(name) &&
                        name.find_first_of(".$#\\") == std::string::npos;
  return is_plain && !absl::StrContains(identifier, '.') ? name : identifier;
}

}  // namespace

void add_coordinator(plan::JobId id, const std::string& identifier, const Context& context,
                     Inputs& inputs, Deployment& deployment) {
  const plan::Plan& plan = context.program.plan();
  const plan::Job& job = plan.jobs[id];
  const auto& action = std::get<plan::Action>(job.work);
  const plan::Schedule& schedule = plan.schedules[job.schedule];
  const ir::OozieCoordinator& source = context.program.oozie_sources().coordinators.at(id);
  const ir::OozieApplication& application = source.application;

  // `endOfDays` and its like can move the first action past the end.
  const auto* periodic = std::get_if<plan::Periodic>(&schedule);
  if (periodic != nullptr && periodic->recurrence.origin >= periodic->end) {
    return;
  }

  const lower::RunSettings& settings = fixed_run_settings(id, context);
  if (settings.time_limit > 0) {
    context.cannot_express(application.location, "a time limit on a coordinator's actions")
        .help("leave this job out of `[time_limits]` in pwc.toml");
  }

  Coordinator coordinator = coordinator_of(source, coordinator_sla(id, context));
  deployment.has_slas = deployment.has_slas || coordinator.sla;
  add_flags(inputs.of(id, ServerClock{source.clock}), coordinator, job, context, deployment);

  const std::string folder = "workflows/" + identifier;
  add_folder(application, folder, context, deployment);

  const std::string path = "coordinators/" + identifier + ".xml";
  const std::string app_path = application.folder.documents.empty()
                                   ? literal(render(plan.expressions, action.app_path, {}))
                                   : "${pwcRoot}/" + folder;
  const plan::Controls controls = lower::with_wait_limit(action.controls, settings.wait_limit);
  deployment.add_xml(
      path,
      coordinator.finish(source.name, schedule, zone_of(source, schedule), controls, app_path),
      heading_of(id, context), application.location, context);

  deployment.entries.push_back({entry_name(plan.expressions.strings[job.name], identifier), path,
                                application.location, ServerClock{source.clock}, action.kick_off,
                                source.is_critical,
                                with_own_secrets(application, identifier, context, deployment)});
}

void add_workflow_jobs(const Context& context, const support::Store<plan::JobId, JobNames>& jobs,
                       Deployment& deployment) {
  const std::vector<ir::OozieWorkflowJob>& workflows = context.program.oozie_sources().workflows;
  if (workflows.empty()) {
    return;
  }

  IdentifierStyle style;
  for (const JobNames& job : jobs) {
    style.reserved.push_back(job.identifier);
  }

  // A slash would give each identifier a hash.
  std::vector<std::string> names;
  names.reserve(workflows.size());
  for (const ir::OozieWorkflowJob& workflow : workflows) {
    names.push_back(absl::StrReplaceAll(workflow.name, {{"/", "_"}}));
  }
  const std::vector<std::string> identifiers = distinct_identifiers(std::move(names), style);

  for (std::size_t index = 0; index < workflows.size(); ++index) {
    const ir::OozieApplication& application = workflows[index].application;
    const std::string folder = "workflows/" + identifiers[index];
    add_folder(application, folder, context, deployment);
    for (const auto& [name, identity] : application.secrets) {
      deployment.secrets.insert(name);
    }

    if (workflows[index].has_properties_file) {
      add_submission(folder + "/job.properties", "oozie.wf.application.path", folder,
                     application.properties, context, deployment);
    }
  }
}

}  // namespace pwc::backend::oozie
