#include "runtime/operations/logs.h"

#include <unistd.h>

#include "runtime/operations/lookup.h"

namespace pwc::operations {
namespace {

LogLocation last_log_of(const store::Record& run, const process::JobFiles& files) {
  const std::string& host = run.progress.host;
  return {files.failure_log(run), host == process::host_name() ? "" : host};
}

// Only the last attempt's host is known of a run from a store of format 1.
std::string host_of(store::Store& store, const store::Record& run, int attempt) {
  for (const store::AttemptRecord& record : store.attempt_log().of(run.row)) {
    if (record.attempt == attempt) {
      return record.host;
    }
  }
  return run.progress.host;
}

}  // namespace

AttemptLog find_attempt_log(store::Store& store, const store::Record& run, int attempt,
                            const std::string& step, const process::JobFiles& files) {
  AttemptLog log{.attempt = attempt, .path = files.log(run, attempt)};

  log.files = process::with_step_logs(log.path, step);
  std::erase_if(log.files, [](const std::filesystem::path& file) {
    return ::access(file.c_str(), R_OK) != 0;
  });

  if (!log.files.empty()) {
    log.status = AttemptLog::Status::Found;
  } else if (std::filesystem::exists(log.path)) {
    log.status = AttemptLog::Status::NoSuchStep;
  } else {
    log.host = host_of(store, run, attempt);
    log.status = log.host == process::host_name() ? AttemptLog::Status::Gone
                                                  : AttemptLog::Status::OnOtherHost;
  }
  return log;
}

std::optional<FailedCommand> failed_command(const store::Record& run,
                                            const process::JobFiles& files) {
  if (run.progress.command.empty()) {
    return std::nullopt;
  }
  return FailedCommand{run.progress.command, files.log_tail(run), last_log_of(run, files)};
}

Logs find_logs(const Context& context, const LogsRequest& request) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  Logs logs{find_run(*store, request.run)};

  const int first = request.attempt.value_or(1);
  const int last = request.attempt.value_or(logs.run.progress.attempt);
  if (first > logs.run.progress.attempt) {
    return logs;
  }

  const process::JobFiles files(context.store);
  for (int attempt = first; attempt <= last; ++attempt) {
    logs.attempts.push_back(find_attempt_log(*store, logs.run, attempt, request.step, files));
  }
  return logs;
}

}  // namespace pwc::operations
