#include "runtime/workflow/workflow_driver.h"

#include <memory>
#include <utility>

#include "runtime/workflow/host.h"
#include "runtime/workflow/interpreter.h"

namespace pwc::workflow {

process::StartDriver workflow_drivers(process::EventLoop& loop, store::Store& store,
                                      std::vector<plan::Mount> mounts) {
  return [&loop, &store, mounts = std::move(mounts)](process::Assignment assignment) {
    auto on_end = std::move(assignment.on_end);
    const auto host = std::make_shared<Host>(std::move(assignment), loop, store, mounts);

    // The host lasts until the loop has had the last of the thread's letters.
    loop.in_background([host, on_end = std::move(on_end)] {
      return [host, on_end, outcome = interpret(*host)] { on_end(outcome); };
    });
    return [host] { host->stop(); };
  };
}

}  // namespace pwc::workflow
