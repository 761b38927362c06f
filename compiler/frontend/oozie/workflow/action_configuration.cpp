#include "compiler/frontend/oozie/workflow/action_configuration.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/action.h"
#include "compiler/frontend/oozie/workflow/credentials.h"
#include "compiler/frontend/oozie/workflow/property_files.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie::workflow {
namespace {

using Renaming = std::pair<std::string_view, std::string_view>;

// Hadoop has many more renamings. These are the ones that pwc reads, or that layers often set both
// ways.
constexpr auto renamings = std::to_array<Renaming>({
    {"fs.default.name", file_system_property},
    {"mapred.input.dir", input_property},
    {"mapred.output.dir", output_property},
    {"mapred.job.name", "mapreduce.job.name"},
    {"mapred.job.queue.name", "mapreduce.job.queuename"},
    {"mapred.reduce.tasks", "mapreduce.job.reduces"},
});

std::string_view current_name(std::string_view name) {
  const auto* renaming = std::ranges::find(renamings, name, &Renaming::first);
  return renaming == renamings.end() ? name : renaming->second;
}

Properties inline_properties(const Action& action) {
  Properties properties;
  std::set<std::string> names;

  for (const Part& part : action.step.parts) {
    if (part.path.starts_with(configuration_prefix) && !part.source->value.empty()) {
      properties.push_back({part.path.substr(configuration_prefix.size()),
                            part.evaluated.value.text, part.evaluated.origin()});
      names.insert(properties.back().name);
    }
  }

  // Oozie merges these before it evaluates them, so a value that comes out empty hides a default.
  Properties defaults = read_config_default(action);
  std::erase_if(defaults, [&](const Property& property) { return names.contains(property.name); });
  properties.insert(properties.begin(), defaults.begin(), defaults.end());
  return properties;
}

void check_reserved_properties(const ActionConfiguration& configuration, const Action& action) {
  for (const std::string_view name : {file_system_property, resource_manager_property}) {
    if (const Property* property = configuration.find(name)) {
      action
          .report(
              diagnostics::rules::off_schema, property->location,
              fmt::format("Oozie fails an action whose configuration sets `{}`", property->name))
          .help(name == file_system_property ? "use `<name-node>`" : "use `<resource-manager>`");
    }
  }
}

}  // namespace

void ActionConfiguration::set(Property property) {
  if (property.value != ir::Text()) {
    Entry& entry = entries_[std::string(current_name(property.name))];
    entry = {std::move(property), remote_files_.size(), ++turns_};
  }
}

void ActionConfiguration::set_default(Property property) {
  if (property.value != ir::Text()) {
    std::string key(current_name(property.name));
    entries_.emplace(std::move(key), Entry{std::move(property), 0, ++turns_});
  }
}

const Property* ActionConfiguration::find(std::string_view name) const {
  const auto found = entries_.find(current_name(name));
  return found == entries_.end() ? nullptr : &found->second.property;
}

ir::Text ActionConfiguration::value_of(std::string_view name) const {
  const Property* property = find(name);
  return property == nullptr ? ir::Text() : property->value;
}

bool ActionConfiguration::is_true(std::string_view name) const {
  return absl::EqualsIgnoreCase(ir::without_holes(value_of(name)), "true");
}

void ActionConfiguration::erase(std::string_view name) {
  entries_.erase(std::string(current_name(name)));
}

Properties ActionConfiguration::layer(std::size_t index) const {
  std::vector<const Entry*> found;
  for (const auto& [name, entry] : entries_) {
    if (entry.layer == index) {
      found.push_back(&entry);
    }
  }
  std::ranges::sort(found, {}, &Entry::turn);

  Properties properties;
  properties.reserve(found.size());
  for (const Entry* entry : found) {
    properties.push_back(entry->property);
  }
  return properties;
}

ActionConfiguration configuration_of(const Action& action) {
  ActionConfiguration configuration;
  const auto set_all = [&](const Properties& properties) {
    for (const Property& property : properties) {
      configuration.set(property);
    }
  };

  // Done-flags depend on this, and Pig or a site's own files may have it off.
  configuration.set({"mapreduce.fileoutputcommitter.marksuccessfuljobs", "true"});

  for (const EvaluatedText* path : action.step.all("job-xml")) {
    if (const std::optional<Properties> properties = read_job_xml(path->value.text, action)) {
      set_all(*properties);
    } else {
      configuration.add_remote_file(*path);
    }
  }
  set_all(inline_properties(action));
  check_reserved_properties(configuration, action);
  apply_credentials(action, configuration);

  const ir::Text manager = action.text("resource-manager") + action.text("job-tracker");
  for (const Property& property :
       {Property{std::string(file_system_property), action.file_system()},
        Property{std::string(resource_manager_property), manager}}) {
    if (configuration.find(property.name) == nullptr) {
      configuration.set(property);
    }
  }

  configuration.set({"oozie.job.id", action.application.identity.id});
  configuration.set({"oozie.action.id", action.id()});
  return configuration;
}

}  // namespace pwc::frontend::oozie::workflow
