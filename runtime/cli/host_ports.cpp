#include "runtime/cli/host_ports.h"

#include "runtime/process/log_folder.h"
#include "runtime/workflow/workflow_driver.h"

namespace pwc::run_cli {

HostPorts::HostPorts(const Options& options, process::EventLoop& loop, store::Store& store,
                     const Listener& listener, scheduler::Clock* log_clock)
    : files(options.store),
      printer(files, options.shows_output, log_clock),
      warden(store),
      notifier(files, loop, [this](const std::string& text) { printer.warned(text); }),
      runner(
          files, loop, notifier, warden, workflow::workflow_drivers(loop, store, options.mounts),
          options.time_limit,
          [listener](store::RowId row, scheduler::Outcome outcome) {
            listener().finished(row, std::move(outcome));
          },
          [this](const std::string& text) { printer.warned(text); }),
      probe(options.mounts, loop,
            [listener](scheduler::ProbeId probe_id, const std::string& path,
                       scheduler::ProbeResult probe_result) {
              listener().saw(probe_id, path, std::move(probe_result));
            }) {}

scheduler::Policy on_this_host(scheduler::Policy policy, const Options& options) {
  policy.slots = options.slots;
  policy.backs_off = options.backs_off;
  policy.host = process::host_name();

  // Files that are beside the store move with it.
  if (options.store.server || !options.store.files.empty()) {
    policy.folder = process::claim_folder(options.store);
  }
  return policy;
}

}  // namespace pwc::run_cli
