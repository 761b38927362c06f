#include "runtime/operations/logs.h"

#include <algorithm>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/operations/log_follower.h"
#include "runtime/report/status_wording.h"
#include "runtime/report/wording.h"

namespace pwc::run_cli {
namespace {

class LogPrinter final : public operations::LogFollower::Listener {
 public:
  explicit LogPrinter(const operations::LogsRequest& request) : request_(request) {}

  void waits(const std::optional<operations::RunStatus>& status) override {
    print_message(fmt::format(
        "--- {} {}", request_.run.id,
        status ? report::describe_state(status->record.progress.state, report::status_note(*status))
               : "is not registered yet"));
  }

  void began_attempt(int attempt) override {
    ++attempts;
    if (attempt > 1) {
      print_message(fmt::format("--- attempt {}", attempt));
    }
  }

  void wrote(std::string_view bytes) override {
    print_raw(bytes);
    terminal::flush_data();
    has_written = true;
  }

  void reads_tail(const operations::AttemptLog& log) override {
    print_message(log.is_tail ? "--- " + report::describe_source(log)
                              : fmt::format("--- it runs on the host {}, so this follows the log's "
                                            "tail in the store",
                                            log.host));
  }

  void skipped(std::int64_t bytes) override {
    print_message(fmt::format("--- the tail leaves out {} here", counted(bytes, "byte")));
  }

  void lacks(const operations::AttemptLog& log) override {
    ++lacking;
    print_message(report::describe_lack(log, request_.step));
  }

  int attempts = 0;
  int lacking = 0;
  bool has_written = false;

 private:
  const operations::LogsRequest& request_;
};

// The looks grow rare while nothing is written.
Exit follow_logs(const operations::Context& context, const operations::LogsRequest& request) {
  constexpr store::Duration shortest_pause(100);
  constexpr store::Duration longest_pause(1000);

  LogPrinter printer(request);
  operations::LogFollower follower(context, request, printer);

  for (store::Duration pause = shortest_pause;; std::this_thread::sleep_for(pause)) {
    if (const std::optional<store::Record> run = follower.look()) {
      print_message(fmt::format("--- {} {}", run->id, report::describe_state(run->progress)));
      return printer.attempts > printer.lacking ? Exit::Fine : Exit::NotSucceeded;
    }

    const bool is_lively = std::exchange(printer.has_written, false);
    pause = is_lively ? shortest_pause : std::min(pause + pause / 4, longest_pause);
  }
}

Exit print_logs(const operations::Context& context, const operations::LogsRequest& request) {
  const operations::Logs found = operations::find_logs(context, request);
  const int attempts = found.run.progress.attempt;

  if (found.attempts.empty()) {
    print_message(fmt::format("{} has had {}, and {}", found.run.id, counted(attempts, "attempt"),
                              report::describe_state(found.run.progress)));
  }

  LogPrinter printer(request);
  for (const operations::AttemptLog& log : found.attempts) {
    if (attempts > 1) {
      print_message(fmt::format("--- attempt {} of {}", log.attempt, attempts));
    }
    if (log.status != operations::AttemptLog::Status::Found) {
      printer.lacks(log);
    } else if (log.is_tail) {
      printer.reads_tail(log);
    }

    for (const process::Log& one : log.logs) {
      std::int64_t offset = 0;
      operations::copy_log(one, offset, printer);
    }
  }
  return std::ssize(found.attempts) > printer.lacking ? Exit::Fine : Exit::NotSucceeded;
}

}  // namespace

Exit logs(const Options& options) {
  operations::LogsRequest request = options.logs;
  request.run = options.run_name();
  return (options.follows ? follow_logs : print_logs)(options.context, request);
}

}  // namespace pwc::run_cli
