#include "compiler/diff/settings.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include <fmt/format.h>

namespace pwc::diff {
namespace {

using SettingValues = std::map<std::string, std::set<std::string>>;

std::set<std::string> commands_in_words(const std::vector<plan::NamedCommand>& commands) {
  std::set<std::string> lines;
  for (const plan::NamedCommand& command : commands) {
    lines.insert(fmt::format("{} = '{}'", command.name, fmt::join(command.words, "' '")));
  }
  return lines;
}

SettingValues settings_of(const plan::Plan& plan) {
  SettingValues settings{
      {"project", {plan.project}},
      {"zone", {plan.zone.name()}},
      {"dates",
       {time::format_date(plan.dates.first) + " to " + time::format_date(plan.dates.last)}},
      {"lag", {fmt::format("{} seconds", plan.lag)}},
      {"external_products", {plan.external_products.begin(), plan.external_products.end()}},
      {"programs", commands_in_words(plan.programs)},
      {"probes", commands_in_words(plan.probes)},
      {"mounts", {}},
      {"time_limits", {}}};

  for (const plan::Mount& mount : plan.mounts) {
    settings["mounts"].insert(mount.prefix + " = " + mount.folder);
  }
  for (const plan::PatternDuration& limit : plan.time_limits) {
    settings["time_limits"].insert(fmt::format("{} = {} seconds", limit.pattern, limit.seconds));
  }
  return settings;
}

}  // namespace

std::vector<Change> compare_settings(const plan::Plan& before, const plan::Plan& after) {
  const SettingValues old_settings = settings_of(before);
  std::vector<Change> changes;

  for (const auto& [key, values] : settings_of(after)) {
    const std::set<std::string>& old_values = old_settings.at(key);
    if (values == old_values) {
      continue;
    }

    Change& change = changes.emplace_back(Change{key});
    std::ranges::set_difference(old_values, values, std::back_inserter(change.removed));
    std::ranges::set_difference(values, old_values, std::back_inserter(change.added));
  }
  return changes;
}

}  // namespace pwc::diff
