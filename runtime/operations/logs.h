#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/process/job_files.h"
#include "runtime/process/log.h"

namespace pwc::operations {

struct LogLocation {
  std::filesystem::path path;

  // This is empty if the log is on this host.
  std::string host;

  // The file cannot be read here, so what is shown of it is from its tail in the store.
  bool is_tail = false;
};

struct FailedCommand {
  std::string command;
  std::string log_tail;
  LogLocation log;
};

// There is none unless a command of the run's last attempt failed. The second is for the runtime
// that ran it, which has the files.
std::optional<FailedCommand> failed_command(store::Store& store, const store::Record& run,
                                            const process::JobFiles& files);
std::optional<FailedCommand> own_failed_command(const store::Record& run,
                                                const process::JobFiles& files);

struct LogsRequest {
  RunName run;

  // Without these, the logs of all attempts and all steps are meant.
  std::optional<int> attempt;
  std::string step;
};

struct AttemptLog {
  // With the last two, the files are not here and the store has no tail of them.
  enum class Status : std::uint8_t { Found, NoSuchStep, OnOtherHost, Gone };

  int attempt = 0;
  Status status = Status::Found;

  // This is where the attempt's own log belongs.
  std::filesystem::path path;

  // These hold the output, in order. They are the store's tails if the files are not here.
  std::vector<process::Log> logs;
  bool is_tail = false;

  // If the files are not here and the attempt ran on another host, this is that host.
  std::string host;
};

AttemptLog find_attempt_log(store::Store& store, const store::Record& run, int attempt,
                            const process::JobFiles& files);

// The step is only compared with the names of the logs. The empty one means all.
AttemptLog only_step(AttemptLog log, const std::string& step);

struct Logs {
  store::Record run;

  // There are none if the run has not had the attempt that was asked for.
  std::vector<AttemptLog> attempts;
};

Logs find_logs(const Context& context, const LogsRequest& request);

// The tails of earlier dates go as the files do, also for runs whose records stay.
void prune_tails(store::Store& store, store::ProjectId project, time::Day before);

}  // namespace pwc::operations
