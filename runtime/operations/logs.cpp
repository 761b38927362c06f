#include "runtime/operations/logs.h"

#include <algorithm>

#include "runtime/operations/lookup.h"

namespace pwc::operations {
namespace {

// Only the last attempt's host is known of a run from a store of format 1.
store::AttemptRecord record_of_attempt(store::Store& store, const store::Record& run, int attempt) {
  for (const store::AttemptRecord& record : store.attempt_log().of(run.row)) {
    if (record.attempt == attempt) {
      return record;
    }
  }
  return {.host = run.progress.host};
}

std::string unless_this_host(const std::string& host) {
  return host == process::host_name() ? "" : host;
}

std::optional<FailedCommand> failure_in(const AttemptLog& log, const store::Record& run) {
  FailedCommand failure{run.progress.command,
                        process::last_output(log.logs),
                        {log.path, unless_this_host(run.progress.host), log.is_tail}};

  if (const process::Log* step = process::failure_log(log.logs); step && !step->name.empty()) {
    failure.log.path = process::step_folder_of(log.path) / (step->name + ".log");
  }
  return failure;
}

}  // namespace

AttemptLog find_attempt_log(store::Store& store, const store::Record& run, int attempt,
                            const process::JobFiles& files) {
  AttemptLog log{.attempt = attempt, .path = files.log(run, attempt)};

  log.logs = process::log_files(log.path);
  if (!log.logs.empty()) {
    return log;
  }

  const store::AttemptRecord record = record_of_attempt(store, run, attempt);
  log.host = unless_this_host(record.host);
  log.logs = process::log_tails(store.attempt_log(), run.row, attempt);
  log.is_tail = !log.logs.empty();

  if (!log.is_tail && !record.is_silent) {
    log.status = log.host.empty() ? AttemptLog::Status::Gone : AttemptLog::Status::OnOtherHost;
  }
  return log;
}

AttemptLog only_step(AttemptLog log, const std::string& step) {
  if (step.empty() || log.status != AttemptLog::Status::Found) {
    return log;
  }

  const std::string label = process::step_label(step);
  std::erase_if(log.logs, [&](const process::Log& one) { return one.step() != label; });
  if (log.logs.empty()) {
    log.status = AttemptLog::Status::NoSuchStep;
  }
  return log;
}

std::optional<FailedCommand> failed_command(store::Store& store, const store::Record& run,
                                            const process::JobFiles& files) {
  if (run.progress.command.empty()) {
    return std::nullopt;
  }
  return failure_in(find_attempt_log(store, run, run.progress.attempt, files), run);
}

std::optional<FailedCommand> own_failed_command(const store::Record& run,
                                                const process::JobFiles& files) {
  if (run.progress.command.empty()) {
    return std::nullopt;
  }

  const std::filesystem::path path = files.log(run);
  return failure_in({.path = path, .logs = process::log_files(path)}, run);
}

Logs find_logs(const Context& context, const LogsRequest& request) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);
  Logs logs{find_run(*store, request.run)};

  const int first = request.attempt.value_or(1);
  const int last = request.attempt.value_or(logs.run.progress.attempt);
  if (first > logs.run.progress.attempt) {
    return logs;
  }

  const process::JobFiles files(context.store);
  for (int attempt = first; attempt <= last; ++attempt) {
    logs.attempts.push_back(
        only_step(find_attempt_log(*store, logs.run, attempt, files), request.step));
  }
  return logs;
}

// The tails go a date at a time, so that a runtime at work is never locked out for long.
void prune_tails(store::Store& store, store::ProjectId project, time::Day before) {
  constexpr std::int64_t pieces_a_turn = 50'000;
  std::int64_t since_pause = 0;

  for (const time::Day date : store.attempt_log().dates_with_tails(project, before)) {
    store::Transaction transaction(store);
    since_pause += store.attempt_log().remove_tails(project, date);
    transaction.commit();

    if (since_pause >= pieces_a_turn) {
      store.give_way();
      since_pause = 0;
    }
  }
}

}  // namespace pwc::operations
