#include "runtime/operations/worker.h"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/daemon.h"
#include "runtime/cli/output.h"
#include "runtime/cli/progress.h"
#include "runtime/report/wording.h"

namespace pwc::run_cli {
namespace {

class WorkerLog final : public ProgressPrinter {
 public:
  WorkerLog(bool shows_output, std::optional<PidFile>& pid_file)
      : ProgressPrinter(Style::Log, shows_output), pid_file_(pid_file) {}

  void began_work(const std::string& host,
                  const std::vector<scheduler::WorkerNode>& nodes) override {
    const auto write_node = [](std::string* text, const scheduler::WorkerNode& node) {
      *text += fmt::format("{}={}{}", node.name, node.threads, node.takes_any ? "" : ":own");
    };
    announce(fmt::format("working on {} with {}", host, absl::StrJoin(nodes, ", ", write_node)));
  }

  void interrupted() override {
    if (pid_file_) {
      pid_file_->clear();
    }
    announce("stopping once the running jobs have ended; interrupt again to stop them");
  }

  void plan_expired(time::Day last_date) override { warned(report::describe_expiry(last_date)); }

 private:
  std::optional<PidFile>& pid_file_;
};

Exit work_here(const Options& options, const operations::WorkRequest& request,
               std::optional<PidFile>& pid_file) {
  WorkerLog log(options.shows_output, pid_file);
  const operations::RunResult result = operations::work(options.context, request, log);

  if (result.was_interrupted) {
    log.announce("stopped");
    return result.has_stopped_jobs ? Exit::NotSucceeded : Exit::Fine;
  }

  std::ranges::for_each(report::messages_on(result.waits, options.store_option), print_message);
  log.announce("idle");
  return result.saw_trouble ? Exit::NotSucceeded : Exit::Fine;
}

}  // namespace

Exit worker(const Options& options) {
  operations::WorkRequest request{.settings = options.settings,
                                  .nodes = options.nodes,
                                  .host = options.host,
                                  .until_idle = options.until_idle};
  if (!options.plan.empty()) {
    request.follow = {options.plan, options.since};
  }

  std::optional<PidFile> pid_file;
  if (!options.pid_file.empty()) {
    pid_file.emplace(options.pid_file);
  }

  pid_t process = ::getpid();
  if (!options.detached_log.empty()) {
    // What would end it at once is said here, not in the log.
    operations::check_can_work(options.context, request);
    process = detach(options.detached_log, options.context.store.is_shared);
  }

  if (pid_file && process != 0) {
    pid_file->write(process);
  }
  if (process != 0 && process != ::getpid()) {
    print_message(fmt::format("started a worker as {}, with its log in {}", process,
                              options.detached_log.string()));
    return Exit::Fine;
  }
  return work_here(options, request, pid_file);
}

}  // namespace pwc::run_cli
