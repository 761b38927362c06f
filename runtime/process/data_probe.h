#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/process/clients.h"
#include "runtime/process/event_loop.h"
#include "runtime/process/helper.h"
#include "runtime/scheduler/ports.h"

namespace pwc::process {

// Looks for data on this host, and elsewhere through each scheme's client.
class DataProbe final : public scheduler::Probe {
 public:
  using OnSighting = std::function<void(const std::string&, scheduler::Sighting)>;

  // `mounts` come on top of the plan's, which are read for each look.
  DataProbe(const plan::Plan& plan, const std::vector<plan::Mount>& mounts, EventLoop& loop,
            OnSighting on_sighting);

  void look(std::vector<std::string> paths) override;

 private:
  // A path, and what it is called where it is looked for.
  struct Target {
    std::string path;
    std::string name;
  };

  void look_here(std::vector<Target> targets);
  void ask(const Client& client, std::vector<Target> targets);

  const plan::Plan& plan_;
  std::vector<plan::Mount> mounts_;
  EventLoop& loop_;
  Helpers helpers_;
  OnSighting on_sighting_;
};

}  // namespace pwc::process
