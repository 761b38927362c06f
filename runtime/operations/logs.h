#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/process/job_files.h"

namespace pwc::operations {

struct LogLocation {
  std::filesystem::path path;

  // This is empty if the log is on this host.
  std::string host;
};

struct FailedCommand {
  std::string command;
  std::string log_tail;
  LogLocation log;
};

// There is none unless a command of the run's last attempt failed.
std::optional<FailedCommand> failed_command(const store::Record& run,
                                            const process::JobFiles& files);

struct LogsRequest {
  RunName run;

  // Without these, the logs of all attempts and all steps are meant.
  std::optional<int> attempt;
  std::string step;
};

struct AttemptLog {
  enum class Status : std::uint8_t { Found, NoSuchStep, OnOtherHost, Gone };

  int attempt = 0;
  Status status = Status::Found;

  // This is where the attempt's own log belongs.
  std::filesystem::path path;

  // These files hold the output that was asked for, in order. They may be larger than the memory.
  std::vector<std::filesystem::path> files;

  // This says where the attempt ran, if its log is not there.
  std::string host;
};

AttemptLog find_attempt_log(store::Store& store, const store::Record& run, int attempt,
                            const std::string& step, const process::JobFiles& files);

struct Logs {
  store::Record run;

  // There are none if the run has not had the attempt that was asked for.
  std::vector<AttemptLog> attempts;
};

Logs find_logs(const Context& context, const LogsRequest& request);

}  // namespace pwc::operations
