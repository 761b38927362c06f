// A run that waits for the next, which waits for the next, is on no cycle and still never starts.

#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "compiler/checks/wait_paths.h"

namespace pwc::checks {

void check_endless_wait(const Context& context, diagnostics::Diagnostics& out) {
  for (const WaitPath& path : distinct_paths(context, dependencies::Deadlock::Kind::Endless)) {
    if (may_be_met_sooner(context, path)) {
      continue;
    }

    const std::string message =
        fmt::format("each run of `{}` waits for a later one, so none starts: {} -> ...",
                    context.name_of(path.front().run.job), describe_path(context, path));

    diagnostics::Diagnostic& finding =
        out.report(diagnostics::rules::endless_wait, place_of(context, path.front()), message);
    explain_path(context, path, finding);
    finding.help("check the sign of the offset: a job can wait only for its earlier runs");
  }
}

}  // namespace pwc::checks
