// The user is told where the proof is not complete.

#include "compiler/checks/rules.h"

namespace pwc::checks {

void check_too_many_names(const Context& context, diagnostics::Diagnostics& out) {
  for (const dependencies::Demand& demand : context.graph.demands()) {
    if (demand.match->is_cut_short) {
      out.report(diagnostics::rules::too_many_names, context.place_of_need(demand.users.front()),
                 "this requirement involves too many different names to check on every date")
          .help("narrow `dates` in pwc.toml");
    }
  }
}

}  // namespace pwc::checks
