// A PBC job that requires a URI which nothing produces waits until the runtime sees it. Under some
// schemes it never can. Datasets are checked where they are read.

#include <set>
#include <string>

#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "compiler/ir/rules.h"
#include "runtime/plan/schemes.h"
#include "runtime/support/uri.h"

namespace pwc::checks {

void check_uri_scheme(const Context& context, diagnostics::Diagnostics& out) {
  std::set<source::Location> reported;

  for (const dependencies::Demand& demand : context.graph.demands()) {
    const std::string_view start = demand.series.shape.prefix;
    if (!demand.is_data || demand.match->has_links() ||
        plan::can_look_for(start, context.plan.mounts, context.plan.probes) ||
        context.may_be_made_elsewhere(demand)) {
      continue;
    }

    for (const dependencies::Use user : demand.users) {
      const source::Location place = context.place_of_need(user);
      if (context.is_coordinator(user.job) || !reported.insert(place).second) {
        continue;
      }

      out.report(diagnostics::rules::uri_scheme, place,
                 fmt::format("nothing can look for `{}:` data", support::scheme_of(start)))
          .note(fmt::format("nothing in the project produces `{}`, so the job never starts",
                            context.describe(demand.series)))
          .help(std::string(plan::ways_to_look));
    }
  }
}

}  // namespace pwc::checks
