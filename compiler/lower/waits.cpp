#include "compiler/lower/waits.h"

#include <algorithm>
#include <utility>

#include "compiler/dependencies/graph.h"
#include "compiler/dependencies/pattern_fits.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/products.h"

namespace pwc::lower {
namespace {

using dependencies::Demand;
using dependencies::Graph;

void add_products(const Graph& graph, const Demand& demand, Wait& wait) {
  const dependencies::Match& match = *demand.match;
  const bool has_links = match.has_links();

  for (std::size_t index = 0; index < demand.candidates.size(); ++index) {
    const auto product = static_cast<ProductId>(demand.candidates[index]);
    const std::optional<dependencies::Link>& link = match.links[index];

    if (link) {
      wait.products.push_back(product);
    }
    if (link && link->max_lag >= 0) {
      wait.simultaneous_products.push_back(product);
    }

    // With no link, a product that is spelt alike may still give a name before the project's dates.
    const plan::Shape& shape = graph.supplies()[demand.candidates[index]].series.shape;
    const bool is_alike =
        shape.prefix == demand.series.shape.prefix && shape.suffix == demand.series.shape.suffix;
    if (link || match.is_cut_short || (is_alike && !has_links)) {
      wait.possible_products.push_back(product);
    }
  }
}

// Data that no job makes is no miss, so there the patterns are held against the text itself.
bool may_be_awaited(const plan::Plan& plan, const Demand& demand) {
  const plan::Expressions& expressions = plan.expressions;
  if (plan.awaited_products.empty()) {
    return false;
  }

  if (!demand.is_data) {
    return std::ranges::any_of(demand.match->misses, [&](const plan::Moment& at) {
      return plan::is_awaited(plan, plan::render(expressions, demand.written, at));
    });
  }

  const std::string skeleton = plan::skeleton_of(expressions, demand.written);
  return std::ranges::any_of(plan.awaited_products, [&](const std::string& pattern) {
    return dependencies::may_match(pattern, skeleton);
  });
}

std::optional<OutsideData> outside_data(const ir::Program& program, const Graph& graph,
                                        const Demand& demand) {
  const plan::Plan& plan = program.plan();
  OutsideData outside{.is_awaited = may_be_awaited(plan, demand)};

  // A need that names its flag is that file. Any other is the folder under each of its flags.
  for (const dependencies::SupplyId supply : graph.suppliers_of(demand)) {
    const dependencies::Use maker = graph.supplies()[supply].makers.front();

    if (std::holds_alternative<plan::Action>(plan.jobs[maker.job].work)) {
      const ir::DatasetOrigin& dataset = program.origin(maker.job).product_datasets[maker.index];
      outside.done_flags.insert(demand.done_flag ? "" : dataset.done_flag);
      outside.is_made_by_coordinator = true;
    }
  }
  if (demand.is_data && outside.done_flags.empty()) {
    outside.done_flags.insert("");
  }

  // A product that is declared external counts as there, as it does for `pwc-run`.
  const bool is_unproduced = std::ranges::any_of(demand.match->misses, [&](const plan::Moment& at) {
    return !plan::is_external(plan, plan::render(plan.expressions, demand.written, at));
  });
  if (outside.done_flags.empty() && !is_unproduced && !outside.is_awaited) {
    return std::nullopt;
  }

  outside.is_required = is_unproduced || (outside.is_awaited && !demand.match->misses.empty()) ||
                        outside.is_made_by_coordinator || !demand.match->has_links();
  return outside;
}

Wait wait_of(const ir::Program& program, const Graph& graph, const Demand& demand) {
  Wait wait{.name = demand.series.entry,
            .written = demand.written,
            .schedule = demand.series.schedule,
            .is_data = demand.is_data,
            .is_always_met = demand.match->misses.empty() && !demand.match->is_cut_short};

  for (const dependencies::Use user : demand.users) {
    wait.consumers.push_back(user.job);
  }
  add_products(graph, demand, wait);

  // A coordinator's own inputs say what it needs from outside.
  if (demand.series.daily(program.plan()) != nullptr) {
    wait.outside = outside_data(program, graph, demand);
  }
  return wait;
}

}  // namespace

// Products and waits keep the numbers of the graph's supplies and demands.
Waits lower_waits(const ir::Program& program) {
  const plan::Plan& plan = program.plan();
  const Graph graph(plan);
  Waits waits;

  for (const dependencies::Supply& supply : graph.supplies()) {
    Product product{supply.series.entry, supply.series.schedule};
    for (const dependencies::Use maker : supply.makers) {
      product.producers.push_back({maker.job, maker.index});
    }
    waits.products.add(std::move(product));
  }

  for (const Demand& demand : graph.demands()) {
    waits.all.add(wait_of(program, graph, demand));
  }

  for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
    const auto job = static_cast<plan::JobId>(index);
    const auto* batch = std::get_if<plan::Batch>(&plan.jobs[job].work);
    std::vector<WaitId> of_job;

    if (batch == nullptr || batch->state != plan::Batch::State::Skip) {
      for (const dependencies::DemandId demand : graph.demands_of(job)) {
        of_job.push_back(static_cast<WaitId>(demand));
      }
    }
    waits.of_job.add(of_job);
  }
  return waits;
}

}  // namespace pwc::lower
