// A URI that nothing produces is an outside feed, and no mistake. But when the project produces
// the same path on another host, or with other punctuation, an edge of the graph may be missing.

#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "compiler/checks/similar_products.h"
#include "runtime/plan/products.h"
#include "runtime/plan/shape.h"

namespace pwc::checks {
namespace {

using dependencies::Demand;
using dependencies::Supply;

// A bare path lacks the scheme, the host and all punctuation.
std::string bare_path(const Context& context, const dependencies::Series& series) {
  std::string path = stem_of(context.plan.expressions, series.entry.text);

  if (support::is_uri(path)) {
    path.erase(0, path.find('/', path.find("://") + 3));
  }
  std::erase_if(path, absl::ascii_ispunct);
  return path;
}

bool is_outside_feed(const Context& context, const Demand& demand) {
  return demand.is_data && !demand.match->has_links() && demand.match->misses.empty() &&
         !context.may_be_made_elsewhere(demand) &&
         !plan::comes_from_outside(context.plan,
                                   plan::skeleton_of(context.plan.expressions, demand.written));
}

// A job that copies data reads one path and writes a like one.
bool could_be_meant(const Context& context, const Demand& demand, const Supply& supply) {
  const plan::Expressions& expressions = context.plan.expressions;

  return supply.makers.front().job != demand.users.front().job &&
         plan::skeleton_of(expressions, supply.series.entry.text) !=
             plan::skeleton_of(expressions, demand.series.entry.text);
}

}  // namespace

void check_similar_uri(const Context& context, diagnostics::Diagnostics& out) {
  std::map<std::string, std::vector<const Demand*>> feeds;
  for (const Demand& demand : context.graph.demands()) {
    if (is_outside_feed(context, demand)) {
      feeds[bare_path(context, demand.series)].push_back(&demand);
    }
  }

  feeds.erase("");
  std::set<source::Location> reported;

  for (const Supply& supply : context.graph.supplies()) {
    const auto alike = feeds.empty() ? feeds.end() : feeds.find(bare_path(context, supply.series));
    if (alike == feeds.end()) {
      continue;
    }

    for (const Demand* demand : alike->second) {
      const source::Location place = context.place_of_need(demand->users.front());
      if (!could_be_meant(context, *demand, supply) || !reported.insert(place).second) {
        continue;
      }

      out.report(
             diagnostics::rules::similar_uri, place,
             fmt::format("nothing in the project produces `{}`, so it counts as an outside feed",
                         context.describe(demand->series)))
          .note(context.place_of_product(supply.makers.front()),
                fmt::format("`{}` makes `{}`", context.name_of(supply.makers.front().job),
                            context.describe(supply.series)))
          .help("if these are the same data, spell them alike");
    }
    feeds.erase(alike);
  }
}

}  // namespace pwc::checks
