#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "runtime/process/data_probe.h"

namespace pwc::process {

// Looks for each plan's data through that plan's own mounts and clients.
class ProbeSet final : public scheduler::Probe {
 public:
  using OnSiteSighting =
      std::function<void(scheduler::Site, const std::string& uri, scheduler::Sighting)>;

  // `mounts` come on top of every plan's.
  ProbeSet(std::vector<plan::Mount> mounts, EventLoop& loop, OnSiteSighting on_sighting)
      : mounts_(std::move(mounts)), loop_(loop), on_sighting_(std::move(on_sighting)) {}

  scheduler::Site site_of(const plan::Plan& plan) override;
  void look(scheduler::Site site, std::vector<std::string> paths) override;

 private:
  std::vector<plan::Mount> mounts_;
  EventLoop& loop_;
  OnSiteSighting on_sighting_;

  // For each site, a plan with no jobs that says how to look there, and the probe that does.
  std::deque<plan::Plan> settings_;
  std::deque<DataProbe> probes_;
};

}  // namespace pwc::process
