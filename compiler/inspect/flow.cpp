#include "compiler/inspect/flow.h"

#include <algorithm>
#include <utility>

#include "compiler/dependencies/pattern_fits.h"
#include "runtime/plan/compared_products.h"
#include "runtime/plan/deadlines.h"
#include "runtime/plan/evaluate.h"

namespace pwc::inspect {
namespace {

// The entry has the instances that the search may well find.
plan::Entry entry_for(const plan::Search& search, plan::Expressions& expressions) {
  constexpr std::int64_t instances_back = 400;

  auto& numbers = expressions.numbers;
  const plan::NumberId current =
      numbers.add({.op = plan::Op::InstanceIndex,
                   .left = numbers.add({plan::Op::RunTime}),
                   .value = static_cast<std::int64_t>(search.instances)});
  const plan::NumberId distance = search.direction == plan::Search::Direction::Future
                                      ? search.limit
                                      : numbers.add({.value = -instances_back});
  const plan::NumberId farthest = numbers.add({plan::Op::Add, current, distance});

  return {search.uri, search.direction == plan::Search::Direction::Future
                          ? plan::Span{current, farthest}
                          : plan::Span{farthest, current}};
}

plan::Plan with_every_input(plan::Plan plan) {
  for (std::size_t number = 0; number < plan.jobs.size(); ++number) {
    plan::Job& job = plan.jobs[static_cast<plan::JobId>(number)];
    auto* action = std::get_if<plan::Action>(&job.work);
    if (action == nullptr) {
      continue;
    }

    action->logic.clear();
    job.needs.clear();
    for (plan::Event& input : action->inputs) {
      for (const plan::Search& search : std::exchange(input.searches, {})) {
        input.uris.push_back(entry_for(search, plan.expressions));
      }
      job.needs.insert(job.needs.end(), input.uris.begin(), input.uris.end());
    }
  }

  plan::derive_compared_products(plan);
  return plan;
}

}  // namespace

Flow::Flow(plan::Plan plan) : plan_(with_every_input(std::move(plan))), graph_(plan_) {}

std::optional<std::int64_t> deadline_of(const plan::Plan& plan, plan::JobId job) {
  std::optional<std::int64_t> least =
      dependencies::least_duration(plan, plan.jobs[job], plan.deadlines);
  if (!std::holds_alternative<plan::Action>(plan.jobs[job].work)) {
    return least;
  }

  if (const std::optional<plan::Moment> first =
          dependencies::first_run(plan, plan.jobs[job].schedule)) {
    const std::string id = plan::render(plan.expressions, plan.jobs[job].id, *first);
    if (const std::optional<time::Instant> end = plan::end_deadline(plan, {job, *first}, id)) {
      least = std::min(least.value_or(INT64_MAX), *end - first->time);
    }
  }
  return least;
}

}  // namespace pwc::inspect
