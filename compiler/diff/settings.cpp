#include "compiler/diff/settings.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include <fmt/format.h>

#include "runtime/plan/evaluate.h"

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

std::set<std::string> durations_in_words(const plan::PatternDurations& durations) {
  std::set<std::string> lines;
  for (const plan::PatternDuration& duration : durations) {
    lines.insert(duration.pattern + " = " + time::format_seconds(duration.seconds));
  }
  return lines;
}

// A secret shows as its variable.
std::set<std::string> alerts_in_words(const plan::Plan& plan) {
  const plan::AlertSettings& alerts = plan.alerts;
  plan::NamedCommand command{"command"};
  for (const plan::TextId word : alerts.command) {
    command.words.push_back(plan::render(plan.expressions, word, {}));
  }

  std::set<std::string> lines;
  if (!command.words.empty()) {
    lines = commands_in_words({command});
  }
  for (const std::string& address : alerts.mail) {
    lines.insert("mail = " + address);
  }
  if (alerts.webhook) {
    lines.insert("webhook = " + plan::render(plan.expressions, *alerts.webhook, {}));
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
      {"awaited_products", {plan.awaited_products.begin(), plan.awaited_products.end()}},
      {"programs", commands_in_words(plan.programs)},
      {"probes", commands_in_words(plan.probes)},
      {"mounts", {}},
      {"time_limits", durations_in_words(plan.time_limits)},
      {"deadlines", durations_in_words(plan.deadlines)},
      {"wait_limits", durations_in_words(plan.wait_limits)},
      {"pools", {}},
      {"alerts", alerts_in_words(plan)}};

  for (const plan::Mount& mount : plan.mounts) {
    settings["mounts"].insert(mount.prefix + " = " + mount.folder);
  }
  for (const plan::Pool& pool : plan.pools) {
    settings["pools"].insert(fmt::format("{}.size = {}", pool.name, pool.size));
    for (const std::string& pattern : pool.patterns) {
      settings["pools"].insert(fmt::format("{}.jobs = {}", pool.name, pattern));
    }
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
