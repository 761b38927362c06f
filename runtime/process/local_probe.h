#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runtime/process/event_loop.h"
#include "runtime/scheduler/services.h"

namespace pwc::process {

using OnProbeResult = std::function<void(const std::string& uri, scheduler::ProbeResult)>;

// The probe looks for data on this host. A path may be on a network file system that hangs, and
// nothing can end a thread that waits for one. So each file system gets a thread of its own, and
// only one.
class LocalProbe {
 public:
  struct Target {
    std::string uri;
    std::string path;

    // This is a `LocalPlace::folder`, which may be a link to another file system.
    std::string folder;
  };

  LocalProbe(EventLoop& loop, std::chrono::milliseconds time_limit, OnProbeResult on_probe_result)
      : loop_(loop), time_limit_(time_limit), on_probe_result_(std::move(on_probe_result)) {}

  void look(std::vector<Target> targets);

 private:
  struct FileSystem {
    std::vector<Target> waiting;
    std::vector<Target> under_way;
    bool has_thread = false;
    bool is_overdue = false;
  };

  void serve(FileSystem& files);
  void start_thread(FileSystem& files);
  void give_up(std::vector<Target> targets);

  EventLoop& loop_;
  std::chrono::milliseconds time_limit_;
  OnProbeResult on_probe_result_;

  // The key is the target's folder and the host's mount point.
  std::map<std::pair<std::string, std::string>, FileSystem> file_systems_;
};

}  // namespace pwc::process
