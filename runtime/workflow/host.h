#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "runtime/process/driver.h"
#include "runtime/process/event_loop.h"
#include "runtime/process/job_files.h"
#include "runtime/store/store.h"

namespace pwc::workflow {

// A workflow is plain, blocking code on threads of its own. Processes and the store belong to the
// event loop's thread, so the calls here hand their work over to it and wait.
//
// They throw Stopped when they are asked to stop, and std::runtime_error when this host or the
// store is in no state to go on.
class Host {
 public:
  Host(process::Assignment assignment, process::EventLoop& loop, store::Store& store,
       const std::vector<plan::Mount>& mounts);

  const scheduler::Attempt& attempt() const { return assignment_.attempt; }

  const plan::Plan& plan() const { return *assignment_.attempt.plan; }

  const std::vector<plan::Mount>& mounts() const { return mounts_; }

  const std::shared_ptr<process::Redactor>& redactor() const { return assignment_.redactor; }

  // Gives the status from `wait`. Unless that is 0, none of the command's processes is left.
  // Throws MissingProgram.
  int run(const process::Command& command, process::Streams streams, const std::stop_token& stop);

  // Returns once what the step has done is on the disk.
  void save(const store::StepRecord& step);
  std::vector<store::StepRecord> load_steps();

  // Each step has the same log and folder throughout the attempt.
  std::filesystem::path log_of(const std::string& step);
  std::filesystem::path folder_of(const std::string& step);

  // Makes a step's log the one that is shown with the run's failure.
  void blame(const std::string& step);

  std::stop_token stop_token() const { return stop_.get_token(); }

  // For the event loop's thread. A second call kills what is slow to stop.
  void stop();

 private:
  struct Child;

  void launch(const std::shared_ptr<Child>& child, const process::Command& command,
              process::Streams streams);
  void sweep(const std::shared_ptr<Child>& child);
  void see_out(const std::shared_ptr<Child>& child);

  void use_store(const std::function<void()>& use);
  std::string file_name_of(const std::string& step);

  process::Assignment assignment_;
  process::EventLoop& loop_;
  process::EventLoop::Post post_;
  store::Store& store_;
  std::vector<plan::Mount> mounts_;

  std::stop_source stop_;
  bool is_hurried_ = false;

  std::mutex mutex_;
  std::map<std::string, int> step_numbers_;
};

// The account that this process runs as.
std::string user_name();

// Throws Stopped.
void sleep_for(store::Duration duration, const std::stop_token& stop);

}  // namespace pwc::workflow
