#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/subject.h"
#include "runtime/scheduler/reasons.h"

namespace pwc::run_cli {
namespace {

// Gives whether there is any.
bool print_logs(const std::filesystem::path& log, const std::string& step) {
  bool has_log = false;
  for (const std::filesystem::path& path : process::with_step_logs(log, step)) {
    has_log = process::read_blocks(path, print_raw) || has_log;
  }
  return has_log;
}

}  // namespace

Exit logs(const Options& options) {
  const store::Record record =
      find_subject(*open_existing_store(options, store::Purpose::Read), options);
  const process::JobFiles files(options.store);
  const int attempts = record.progress.attempt;

  if (attempts < options.attempt.value_or(1)) {
    print_message(fmt::format("{} has had {}, and {}", record.id, counted(attempts, "attempt"),
                              scheduler::describe_state(record.progress)));
    return Exit::NotSucceeded;
  }

  bool has_log = false;
  for (int attempt = options.attempt.value_or(1); attempt <= options.attempt.value_or(attempts);
       ++attempt) {
    if (attempts > 1) {
      print_message(fmt::format("--- attempt {} of {}", attempt, attempts));
    }

    if (print_logs(files.log(record, attempt), options.step)) {
      has_log = true;
    } else if (std::filesystem::exists(files.log(record, attempt))) {
      print_message(fmt::format("no step `{}` was started", options.step));
    } else if (record.progress.host != process::host_name()) {
      print_message("the log is not on this host; the last one is " + log_place(record, files));
    } else {
      print_message(fmt::format("the log is gone: {}", files.log(record, attempt).string()));
    }
  }
  return has_log ? Exit::Fine : Exit::NotSucceeded;
}

}  // namespace pwc::run_cli
