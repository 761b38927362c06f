#include "runtime/workflow/workflow_driver.h"

#include <memory>
#include <utility>

#include "runtime/workflow/attempt_context.h"
#include "runtime/workflow/interpreter.h"

namespace pwc::workflow {

process::StartDriver workflow_drivers(process::EventLoop& loop, store::Store& store,
                                      std::vector<plan::Mount> mounts) {
  return [&loop, &store, mounts = std::move(mounts)](process::Assignment assignment) {
    auto on_end = std::move(assignment.on_end);
    const auto context =
        std::make_shared<AttemptContext>(std::move(assignment), loop, store, mounts);

    // The context lasts until the loop has run the last callback that the thread posted.
    loop.in_background([context, on_end = std::move(on_end)] {
      return [context, on_end, outcome = interpret(*context)] { on_end(outcome); };
    });
    return [context] { context->stop(); };
  };
}

}  // namespace pwc::workflow
