#include "compiler/checks/wait_paths.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "runtime/plan/evaluate.h"

namespace pwc::checks {
namespace {

using dependencies::Deadlock;
using dependencies::Wait;

std::string describe_wait(const Context& context, const Wait& wait) {
  return fmt::format("`{}` needs `{}`, from `{}`", context.id_of(wait.run), wait.name.text,
                     context.id_of(wait.producer));
}

source::Location place_of_product(const Context& context, const Wait& wait) {
  const plan::Job& job = context.plan.jobs[wait.producer.job];

  for (std::uint32_t index = 0; index < job.products.size(); ++index) {
    const plan::ProductEntry entry = plan::product_entry(job, index);
    const std::vector<std::string> names =
        plan::render(context.plan.expressions, {entry.name}, wait.producer.moment);

    if (plan::flags_agree(entry.done_flag, wait.name.done_flag) &&
        std::ranges::find(names, wait.name.text) != names.end()) {
      return context.place_of_product({wait.producer.job, index});
    }
  }
  return {};
}

bool is_wait_for_itself(const WaitPath& path) {
  return path.size() == 1 && path.front().run.job == path.front().producer.job &&
         path.front().run.moment.time == path.front().producer.moment.time;
}

}  // namespace

std::vector<WaitPath> distinct_paths(const Context& context, Deadlock::Kind kind) {
  std::vector<const Deadlock*> all;
  for (const Deadlock& deadlock : context.deadlocks) {
    all.push_back(&deadlock);
  }
  std::ranges::stable_sort(all, {}, [](const Deadlock* deadlock) {
    return std::pair(deadlock->kind, deadlock->waits.front().run.moment.time);
  });

  std::set<source::Location> reported;
  std::set<std::pair<source::Location, std::string>> own_products;
  std::vector<WaitPath> paths;

  for (const Deadlock* deadlock : all) {
    if (std::ranges::any_of(deadlock->waits, [&](const Wait& wait) {
          return reported.contains(place_of(context, wait));
        })) {
      continue;
    }

    // A group's product holds back each member that requires it.
    if (const Wait& wait = deadlock->waits.front();
        is_wait_for_itself(deadlock->waits) &&
        !own_products.emplace(place_of_product(context, wait), wait.name.text).second) {
      continue;
    }

    for (const Wait& wait : deadlock->waits) {
      reported.insert(place_of(context, wait));
    }
    if (deadlock->kind == kind) {
      paths.push_back(deadlock->waits);
    }
  }
  return paths;
}

bool waits_for_later_date(const dependencies::Wait& wait) {
  return wait.producer.moment.day > wait.run.moment.day;
}

bool may_be_met_sooner(const Context& context, const WaitPath& path) {
  return std::ranges::any_of(path, [&](const dependencies::Wait& wait) {
    const dependencies::DemandId demand = context.graph.demands_of(wait.run.job)[wait.need];
    return waits_for_later_date(wait) &&
           context.may_be_made_elsewhere(context.graph.demands()[demand]);
  });
}

source::Location place_of(const Context& context, const Wait& wait) {
  return context.place_of_need({wait.run.job, wait.need});
}

std::string describe_path(const Context& context, const WaitPath& path) {
  constexpr std::size_t max_named = 6;

  std::string text;
  for (std::size_t index = 0; index < std::min(path.size(), max_named); ++index) {
    text += in_ticks(context.id_of(path[index].run)) + " -> ";
  }
  if (path.size() > max_named) {
    text += fmt::format("{} more -> ", path.size() - max_named);
  }
  return text + in_ticks(context.id_of(path.back().producer));
}

void explain_path(const Context& context, const WaitPath& path, diagnostics::Diagnostic& finding) {
  constexpr std::size_t max_notes = 30;

  finding.label(describe_wait(context, path.front()));
  if (is_wait_for_itself(path)) {
    finding.note(place_of_product(context, path.front()), "the same run produces it here");
  }

  // A long chain that a loop makes is shown by its first link.
  std::set<source::Location> shown;
  std::size_t left_out = 0;

  for (std::size_t index = 1; index < path.size(); ++index) {
    const source::Location place = place_of(context, path[index]);
    if (shown.size() < max_notes && shown.insert(place).second) {
      finding.note(place, describe_wait(context, path[index]));
    } else {
      ++left_out;
    }
  }

  if (left_out > 0) {
    finding.note(fmt::format("{} of the {} waits are not shown", left_out, path.size()));
  }
}

}  // namespace pwc::checks
