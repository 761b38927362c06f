#include "runtime/operations/upstream.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/report/graph_wording.h"

namespace pwc::run_cli {
namespace {

using operations::Dependency;

void print_root(const operations::UpstreamRoot& root) {
  print_data(fmt::format("{}, {}\n", root.id, store::name_of(root.state)));
  if (!root.is_in_plan) {
    print_data("  is no longer in the plan, so what it needs is not known\n");
  }
}

void print_dependency(const Dependency& dependency) {
  constexpr std::size_t max_margin = 64;

  const std::string margin(std::min(2 * dependency.depth, max_margin), ' ');
  print_data(fmt::format("{}<= {} = {}\n", margin, dependency.product,
                         report::describe_source(dependency)));
}

}  // namespace

Exit upstream(const Options& options) {
  operations::upstream(options.context, options.run_names(), print_root, print_dependency);
  return Exit::Fine;
}

}  // namespace pwc::run_cli
