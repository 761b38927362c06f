#pragma once

#include <filesystem>
#include <functional>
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
class AttemptContext {
 public:
  AttemptContext(process::Assignment assignment, process::EventLoop& loop, store::Store& store,
                 const std::vector<plan::Mount>& mounts);

  const scheduler::Attempt& attempt() const { return assignment_.attempt; }

  const plan::Plan& plan() const { return *assignment_.attempt.plan; }

  const std::vector<plan::Mount>& mounts() const { return mounts_; }

  const std::shared_ptr<process::Redactor>& redactor() const { return assignment_.redactor; }

  // The result is the report of a command that has run. Unless its status is 0, none of its
  // processes is left. Output that `streams` leaves out goes to the step's log. MissingProgram may
  // be thrown.
  process::Report run(const std::string& step, const process::Command& command,
                      process::Streams streams, const std::stop_token& stop);

  // This ends what the commands of a step, or of its sub-workflow, have left running.
  void end_processes_of(const std::string& step);

  // Output that could not be written to a step's log is reported here.
  void note_loss(const process::LostOutput& loss);

  // The call returns once what the step has done is on the disk.
  void save(const store::StepRecord& step);
  std::vector<store::StepRecord> load_steps();

  // Each step has the same log and folder throughout the attempt.
  std::filesystem::path log_of(const std::string& step);
  std::filesystem::path folder_of(const std::string& step);

  // The step's log becomes the one that is shown with the run's failure.
  void link_failure_log(const std::string& step);

  std::stop_token stop_token() const { return stop_.get_token(); }

  // Only the event loop's thread may call this. A second call kills what is slow to stop.
  void stop();

 private:
  // The event loop's thread does the work, and what that throws is passed on to the caller.
  void on_loop(const std::function<void()>& work);

  void end(process::ProcessTrees trees);
  void use_store(const std::function<void()>& use);
  std::string file_name_of(const std::string& step);

  process::Assignment assignment_;
  process::EventLoop::Post post_;
  store::Store& store_;
  std::vector<plan::Mount> mounts_;

  std::stop_source stop_;

  // Only the event loop's thread touches these. The trees are by step.
  bool is_hurried_ = false;
  std::multimap<std::string, std::shared_ptr<process::ProcessTree>> trees_;

  std::mutex mutex_;
  std::map<std::string, int> step_numbers_;
};

// The user is the account that this process runs as.
std::string user_name();

// A request to stop ends the sleep by throwing Stopped.
void sleep_for(store::Duration duration, const std::stop_token& stop);

}  // namespace pwc::workflow
