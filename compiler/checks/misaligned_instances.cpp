// A dataset that the project produces is no outside feed, so an instance that its producer passes
// over never comes.

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "compiler/checks/unmet_needs.h"
#include "runtime/plan/evaluate.h"

namespace pwc::checks {
namespace {

using dependencies::Supply;

// Each place gives one producer. Those that meet some of the need come before those that meet none.
std::vector<const Supply*> dataset_producers(const Context& context,
                                             const dependencies::Demand& demand) {
  std::vector<dependencies::SupplyId> ids = context.graph.suppliers_of(demand);
  ids.insert(ids.end(), demand.candidates.begin(), demand.candidates.end());

  std::set<source::Location> places;
  std::vector<const Supply*> supplies;

  for (const dependencies::SupplyId id : ids) {
    const Supply& supply = context.graph.supplies()[id];
    if (places.insert(context.place_of_product(supply.makers.front())).second) {
      supplies.push_back(&supply);
    }
  }
  return supplies;
}

// The names are those that the first two runs from `day` on make.
std::vector<std::string> instances_from(const plan::Plan& plan, const dependencies::Series& series,
                                        time::Day day) {
  std::vector<std::string> names;

  for (auto next = dependencies::first_run(plan, series.schedule, day); next && names.size() < 2;
       next = dependencies::first_run(plan, series.schedule, next->day + 1)) {
    for (const plan::Moment& run :
         plan::runs_on(plan.schedules[series.schedule], {next->day, next->day}, plan.zone)) {
      const std::vector<std::string> made = plan::render(plan.expressions, {series.entry}, run);
      if (made.empty()) {
        return names;
      }
      if (names.size() < 2) {
        names.push_back(in_ticks(made.front()));
      }
    }
  }
  return names;
}

void report_misaligned(const Context& context, const Mistake& mistake,
                       diagnostics::Diagnostics& out) {
  constexpr std::size_t max_producers = 3;

  const Unmet& first = mistake.front();
  const plan::Run run{first.user.job, first.example};
  std::vector<const Supply*> producers = dataset_producers(context, *first.demand);
  producers.resize(std::min(producers.size(), max_producers));

  const std::string message =
      fmt::format("`{}` waits for instances of `{}` that {}", context.name_of(run.job),
                  context.program.origin(run.job).need_datasets[first.user.index].name,
                  first.demand->match->has_links() ? "its producer passes over"
                                                   : "never line up with those of its producer");

  diagnostics::Diagnostic& finding = out.report(diagnostics::rules::misaligned_instances,
                                                context.place_of_need(first.user), message);
  finding.label(fmt::format("for example, the action at {} waits for `{}`", context.time_of(run),
                            example_name(context, first)));
  note_other_consumers(context, mistake, finding);

  for (const Supply* supply : producers) {
    const dependencies::Use maker = supply->makers.front();
    std::vector<std::string> made = instances_from(context.plan, supply->series, run.moment.day);
    if (made.empty()) {
      made.push_back(in_ticks(context.describe(supply->series)));
    }

    finding.note(context.place_of_product(maker),
                 fmt::format("`{}` makes {}{}", context.name_of(maker.job), made.front(),
                             made.size() > 1 ? ", then " + made.back() : ""));
  }
  finding.help("compare the two jobs' start times and frequencies, and those of their datasets");
}

}  // namespace

void check_misaligned_instances(const Context& context, diagnostics::Diagnostics& out) {
  for (const Mistake& mistake :
       find_unmet_needs(context, Consumers::Coordinators, context.missing_products)) {
    report_misaligned(context, mistake, out);
  }
}

}  // namespace pwc::checks
