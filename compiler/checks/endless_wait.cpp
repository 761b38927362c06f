// A run that waits for the next, which waits for the next, is on no cycle and still never starts.

#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "compiler/checks/wait_paths.h"

namespace pwc::checks {

void check_endless_wait(const Subject& subject, diagnostics::Diagnostics& out) {
  for (const WaitPath& path : distinct_paths(subject, dependencies::Deadlock::Kind::Endless)) {
    const std::string message =
        fmt::format("each run of `{}` waits for a later one, so none starts: {} -> ...",
                    subject.name_of(path.front().run.job), describe_path(subject, path));

    diagnostics::Diagnostic& finding =
        out.report(diagnostics::rules::endless_wait, place_of(subject, path.front()), message);
    explain_path(subject, path, finding);
    finding.help("check the sign of the offset: a job can wait only for its earlier runs");
  }
}

}  // namespace pwc::checks
