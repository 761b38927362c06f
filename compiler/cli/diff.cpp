#include "compiler/diff/diff.h"

#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/cli/selection.h"
#include "compiler/diagnostics/print/excerpt.h"
#include "compiler/diff/checkouts.h"

namespace pwc::cli {

Exit diff(const Options& options) {
  std::vector<plan::Plan> plans;

  for (const std::filesystem::path& path : options.sources.paths) {
    project::Request request = options.sources;
    request.paths = {path};

    // A deployed plan may be compared with sources, and the options are then for the sources.
    if (names_plan(request)) {
      request = {.paths = {path}};
    }

    std::optional<plan::Plan> plan = load_plan(request, options.compiler);
    if (!plan) {
      return Exit::BadInput;
    }
    plans.push_back(std::move(*plan));
  }

  diff::move_to_checkout_of(plans.back(), plans.front());
  write_data(diagnostics::printable(diff::to_text(diff::compare(plans.front(), plans.back()))));
  return Exit::Fine;
}

}  // namespace pwc::cli
