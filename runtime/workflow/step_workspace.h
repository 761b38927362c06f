#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/process/log_writer.h"
#include "runtime/process/tool_runner.h"
#include "runtime/workflow/attempt_context.h"

namespace pwc::workflow {

// One try of a step works with a log, a new folder, and programs.
class StepWorkspace {
 public:
  // The constructor throws DiskFull, as `run` does for a command that may have failed for lack of
  // room.
  StepWorkspace(AttemptContext& context, const std::string& step, std::stop_token stop);

  StepWorkspace(const StepWorkspace&) = delete;
  StepWorkspace& operator=(const StepWorkspace&) = delete;

  // The folder of a step that has failed stays, but for the files that have a secret in them.
  ~StepWorkspace();

  AttemptContext& context() const { return context_; }

  // The folder is made on first use.
  const std::filesystem::path& folder();

  // This is where the folder is, or would be.
  const std::filesystem::path& folder_path() const { return folder_; }

  void remove_folder();

  // These add to the log. No secret enters that, by any way.
  void log(std::string_view line);
  void copy_to_log(const std::filesystem::path& file);

  // This command is shown if the step fails now.
  void set_command(std::string command) { last_command_ = std::move(command); }

  // The command is logged as well as set. After a request to stop, this throws Stopped.
  void log_command(std::string command);

  const std::string& last_command() const { return last_command_; }

  // Output that `streams` leaves out goes to the log. The result is the status from `wait`.
  int run(const process::Command& command, process::Streams streams = {});

  // The program is announced and run, and its output is kept from the log unless it fails.
  process::ToolResult capture(const process::Command& command, std::string_view input = "");

  // This is `capture`, but a program that fails throws StepError with the given code.
  void run_or_fail(const char* code, const process::Command& command, std::string_view input = "");

 private:
  process::LogWriter open_log() const;
  void close_log(process::LogWriter& writer);
  void require_room() const;

  AttemptContext& context_;
  std::string step_;
  std::stop_token stop_;
  std::filesystem::path log_path_;
  std::filesystem::path folder_;
  bool has_folder_ = false;
  std::string last_command_;
};

}  // namespace pwc::workflow
