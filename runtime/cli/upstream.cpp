#include "runtime/operations/upstream.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/report/wording.h"

namespace pwc::run_cli {
namespace {

using operations::Dependency;

std::string describe_source(const Dependency::Run& run) {
  return fmt::format("{}, {}", run.id, run.state ? store::name_of(*run.state) : "not registered");
}

std::string describe_source(const operations::ExemptRun& run) {
  return fmt::format("{}, not registered, and counts as met: it {}", run.id, report::describe(run));
}

std::string describe_source(Dependency::NoRun source) {
  return source.is_made_outside ? "made outside the project" : "nothing produces it";
}

std::string describe_source(Dependency::ListedRuns runs) {
  return fmt::format("{} runs, listed elsewhere in this tree", runs.count);
}

void print_root(const operations::UpstreamRoot& root) {
  print_data(fmt::format("{}, {}\n", root.id, store::name_of(root.state)));
  if (!root.is_in_plan) {
    print_data("  is no longer in the plan, so what it needs is not known\n");
  }
}

void print_dependency(const Dependency& dependency) {
  constexpr std::size_t max_margin = 64;

  const std::string margin(std::min(2 * dependency.depth, max_margin), ' ');
  const auto in_words = [](const auto& source) { return describe_source(source); };
  print_data(fmt::format("{}<= {} = {}\n", margin, dependency.product,
                         std::visit(in_words, dependency.source)));
}

}  // namespace

Exit upstream(const Options& options) {
  operations::upstream(options.context, options.run_names(), print_root, print_dependency);
  return Exit::Fine;
}

}  // namespace pwc::run_cli
