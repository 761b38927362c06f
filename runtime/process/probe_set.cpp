#include "runtime/process/probe_set.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace pwc::process {
namespace {

bool look_alike(const plan::Plan& one, const plan::Plan& other) {
  const auto of_mount = [](const plan::Mount& mount) {
    return std::tie(mount.prefix, mount.folder);
  };
  const auto of_command = [](const plan::NamedCommand& command) {
    return std::tie(command.name, command.words);
  };

  return std::ranges::equal(one.mounts, other.mounts, {}, of_mount, of_mount) &&
         std::ranges::equal(one.programs, other.programs, {}, of_command, of_command) &&
         std::ranges::equal(one.probes, other.probes, {}, of_command, of_command);
}

}  // namespace

scheduler::ProbeId ProbeSet::probe_for(const plan::Plan& plan) {
  const auto known = std::ranges::find_if(
      settings_, [&](const plan::Plan& settings) { return look_alike(settings, plan); });
  const auto probe_id = static_cast<scheduler::ProbeId>(known - settings_.begin());

  if (known == settings_.end()) {
    settings_.push_back({.mounts = plan.mounts, .programs = plan.programs, .probes = plan.probes});
    probes_.emplace_back(
        settings_.back(), mounts_, loop_,
        [this, probe_id](const std::string& uri, scheduler::ProbeResult probe_result) {
          on_probe_result_(probe_id, uri, std::move(probe_result));
        });
  }
  return probe_id;
}

void ProbeSet::look(scheduler::ProbeId probe_id, std::vector<std::string> paths) {
  probes_[static_cast<std::size_t>(probe_id)].look(std::move(paths));
}

}  // namespace pwc::process
