#pragma once

#include <string>
#include <vector>

#include "runtime/process/clients.h"
#include "runtime/process/event_loop.h"
#include "runtime/process/helper.h"
#include "runtime/process/local_probe.h"
#include "runtime/scheduler/ports.h"

namespace pwc::process {

// Looks for data on this host, and elsewhere through each scheme's client.
class DataProbe {
 public:
  // `mounts` come on top of the plan's.
  DataProbe(const plan::Plan& plan, const std::vector<plan::Mount>& mounts, EventLoop& loop,
            OnSighting on_sighting);

  // Each path gets one answer.
  void look(std::vector<std::string> paths);

 private:
  void pursue(Inquiry inquiry);

  const plan::Plan& plan_;
  std::vector<plan::Mount> mounts_;
  EventLoop& loop_;
  OnSighting on_sighting_;
  LocalProbe local_;
  Helpers helpers_;
};

}  // namespace pwc::process
