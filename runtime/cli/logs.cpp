#include "runtime/operations/logs.h"

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/wording.h"
#include "runtime/support/files.h"

namespace pwc::run_cli {

Exit logs(const Options& options) {
  using enum operations::AttemptLog::Status;

  const operations::Logs found =
      operations::find_logs(options.context, {options.run_name(), options.attempt, options.step});
  const int attempts = found.run.progress.attempt;

  if (found.attempts.empty()) {
    print_message(fmt::format("{} has had {}, and {}", found.run.id, counted(attempts, "attempt"),
                              describe_state(found.run.progress)));
  }

  bool has_log = false;
  for (const operations::AttemptLog& log : found.attempts) {
    if (attempts > 1) {
      print_message(fmt::format("--- attempt {} of {}", log.attempt, attempts));
    }
    for (const std::filesystem::path& file : log.files) {
      has_log = support::read_blocks(file, print_raw) || has_log;
    }

    if (log.status == NoSuchStep) {
      print_message(fmt::format("no step `{}` was started", options.step));
    } else if (log.status == OnOtherHost) {
      print_message("the log is not on this host; the last one is " +
                    format_location(found.last_log));
    } else if (log.status == Gone) {
      print_message("the log is gone: " + log.path.string());
    }
  }
  return has_log ? Exit::Fine : Exit::NotSucceeded;
}

}  // namespace pwc::run_cli
