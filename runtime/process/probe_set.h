#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "runtime/process/data_probe.h"

namespace pwc::process {

// Each plan's data is looked for through that plan's own mounts and clients.
class ProbeSet final : public scheduler::Probe {
 public:
  using OnProbeResult =
      std::function<void(scheduler::ProbeId, const std::string& uri, scheduler::ProbeResult)>;

  // `mounts` come on top of every plan's.
  ProbeSet(std::vector<plan::Mount> mounts, EventLoop& loop, OnProbeResult on_probe_result)
      : mounts_(std::move(mounts)), loop_(loop), on_probe_result_(std::move(on_probe_result)) {}

  scheduler::ProbeId probe_for(const plan::Plan& plan) override;
  void look(scheduler::ProbeId probe_id, std::vector<std::string> paths) override;

 private:
  std::vector<plan::Mount> mounts_;
  EventLoop& loop_;
  OnProbeResult on_probe_result_;

  // Each id has a plan with no jobs that says how to look, and the probe that does.
  std::deque<plan::Plan> settings_;
  std::deque<DataProbe> probes_;
};

}  // namespace pwc::process
