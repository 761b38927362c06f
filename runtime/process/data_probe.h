#pragma once

#include <string>
#include <vector>

#include "runtime/process/clients.h"
#include "runtime/process/event_loop.h"
#include "runtime/process/local_probe.h"
#include "runtime/process/tool_runner.h"
#include "runtime/scheduler/services.h"

namespace pwc::process {

// The probe looks for data on this host, and elsewhere through each scheme's client.
class DataProbe {
 public:
  // `mounts` come on top of the plan's.
  DataProbe(const plan::Plan& plan, const std::vector<plan::Mount>& mounts, EventLoop& loop,
            OnProbeResult on_probe_result);

  // Each path gets one answer.
  void look(std::vector<std::string> paths);

 private:
  void pursue(Inquiry inquiry);

  const plan::Plan& plan_;
  std::vector<plan::Mount> mounts_;
  EventLoop& loop_;
  OnProbeResult on_probe_result_;
  LocalProbe local_;
  ToolRunner tools_;
};

}  // namespace pwc::process
