// A job that names no name node looks for a path without a scheme on this host. If the path's
// producer writes it on a cluster, the job waits for ever.

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "compiler/ir/rules.h"
#include "runtime/support/uri.h"

namespace pwc::checks {
namespace {

bool is_looked_for_here(const Context& context, const dependencies::Demand& demand,
                        plan::JobId job) {
  const auto* action = std::get_if<plan::Action>(&context.plan.jobs[job].work);
  const std::string_view start = plan::start_of(context.plan.expressions, demand.written);
  const auto is_mounted = [&](const plan::Mount& mount) { return start.starts_with(mount.prefix); };

  return action != nullptr && action->name_node.empty() && start.starts_with('/') &&
         std::ranges::none_of(context.plan.mounts, is_mounted);
}

}  // namespace

void check_no_name_node(const Context& context, diagnostics::Diagnostics& out) {
  std::set<source::Location> reported;

  for (const dependencies::Demand& demand : context.graph.demands()) {
    if (!demand.match->has_links() || !support::is_uri(demand.series.shape.prefix)) {
      continue;
    }

    for (const dependencies::Use user : demand.users) {
      const source::Location place = context.place_of_need(user);
      if (!is_looked_for_here(context, demand, user.job) || !reported.insert(place).second) {
        continue;
      }

      const dependencies::SupplyId supply = context.graph.suppliers_of(demand).front();
      const dependencies::Use maker = context.graph.supplies()[supply].makers.front();

      out.report(diagnostics::rules::no_name_node, place,
                 fmt::format("`{}` names no name node, so it looks for this input on this host",
                             context.name_of(user.job)))
          .note(context.place_of_product(maker),
                fmt::format("`{}` makes `{}`", context.name_of(maker.job),
                            context.describe(demand.series)))
          .help("set `nameNode`, for all jobs under `[default_properties]` in pwc.toml");
    }
  }
}

}  // namespace pwc::checks
