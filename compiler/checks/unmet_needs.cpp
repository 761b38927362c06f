#include "compiler/checks/unmet_needs.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <string>

#include <fmt/core.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/products.h"
#include "runtime/plan/shape.h"

namespace pwc::checks {
namespace {

using dependencies::Demand;
using dependencies::Use;

std::shared_ptr<const time::DaySet> days_of(const std::vector<plan::Moment>& moments) {
  auto days = std::make_shared<time::DaySet>();
  for (const plan::Moment& moment : moments) {
    days->insert(moment.day);
  }
  return days;
}

class UnmetFinder {
 public:
  UnmetFinder(const Context& context, const MissingNames& missing)
      : context_(context), missing_(missing) {}

  std::optional<Unmet> examine(const Demand& demand) {
    const plan::Plan& plan = context_.plan;
    const plan::TextId text = demand.written;
    const std::vector<plan::Moment>& misses = demand.match->misses;

    // A pattern that matches the skeleton has a `*` over each of its holes.
    if (misses.empty() || context_.may_be_among(missing_, demand) ||
        plan::comes_from_outside(plan, plan::skeleton_of(plan.expressions, text))) {
      return std::nullopt;
    }

    const auto is_outside = [&](const plan::Moment& miss) {
      return plan::comes_from_outside(plan, plan::render(plan.expressions, text, miss));
    };
    const Use user = std::ranges::min(
        demand.users, {}, [&](Use use) { return context_.order_of(context_.place_of_need(use)); });

    if (!is_outside(misses.front()) && !is_outside(misses.back())) {
      std::shared_ptr<const time::DaySet>& days = days_[demand.match];
      if (!days) {
        days = days_of(misses);
      }
      return Unmet{&demand, misses.front(), days, user};
    }

    std::vector<plan::Moment> rest = misses;
    std::erase_if(rest, is_outside);
    if (rest.empty()) {
      return std::nullopt;
    }
    return Unmet{&demand, rest.front(), days_of(rest), user};
  }

 private:
  const Context& context_;
  const MissingNames& missing_;
  std::map<const dependencies::Match*, std::shared_ptr<const time::DaySet>> days_;
};

// The numbers below a count fall into disjoint sets, each named by its least member.
class Partition {
 public:
  explicit Partition(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::size_t find(std::size_t member) {
    while (parents_[member] != member) {
      parents_[member] = parents_[parents_[member]];
      member = parents_[member];
    }
    return member;
  }

  void unite(std::size_t one, std::size_t other) {
    one = find(one);
    other = find(other);
    parents_[std::max(one, other)] = std::min(one, other);
  }

 private:
  std::vector<std::size_t> parents_;
};

// A place that fails for some files and serves others well is a line of a macro that is sound in
// itself.
std::set<source::Location> places_that_serve_others(const Context& context,
                                                    const std::vector<Unmet>& all) {
  std::map<source::Location, std::set<std::string_view>> failing_files;
  for (const Unmet& unmet : all) {
    for (const Use user : unmet.demand->users) {
      failing_files[context.place_of_need(user)].insert(context.file_of(user.job));
    }
  }

  std::set<source::Location> places;
  for (const Demand& demand : context.graph.demands()) {
    for (const Use user : demand.users) {
      const auto failing = failing_files.find(context.place_of_need(user));
      if (failing != failing_files.end() && !failing->second.contains(context.file_of(user.job))) {
        places.insert(failing->first);
      }
    }
  }
  return places;
}

std::vector<Mistake> gather_mistakes(const Context& context, const std::vector<Unmet>& all) {
  if (all.empty()) {
    return {};
  }

  const std::set<source::Location> sound_places = places_that_serve_others(context, all);
  Partition partition(all.size());
  std::map<std::pair<source::Location, std::string_view>, std::size_t> first_at_place;
  std::map<std::string, std::size_t> first_of_product;

  for (std::size_t index = 0; index < all.size(); ++index) {
    const Demand& demand = *all[index].demand;
    const std::string product =
        plan::skeleton_of(context.plan.expressions, demand.series.entry.text);
    partition.unite(index, first_of_product.try_emplace(product, index).first->second);

    for (const Use user : demand.users) {
      const source::Location place = context.place_of_need(user);
      const std::string_view file =
          sound_places.contains(place) ? context.file_of(user.job) : std::string_view();
      partition.unite(index, first_at_place.try_emplace({place, file}, index).first->second);
    }
  }

  std::vector<Mistake> mistakes(all.size());
  for (std::size_t index = 0; index < all.size(); ++index) {
    mistakes[partition.find(index)].push_back(all[index]);
  }
  std::erase_if(mistakes, [](const Mistake& mistake) { return mistake.empty(); });
  return mistakes;
}

}  // namespace

std::vector<Mistake> find_unmet_needs(const Context& context, Consumers consumers,
                                      const MissingNames& missing) {
  UnmetFinder finder(context, missing);
  std::vector<Unmet> all;

  for (const Demand& demand : context.graph.demands()) {
    if (context.is_coordinator(demand.users.front().job) !=
        (consumers == Consumers::Coordinators)) {
      continue;
    }
    if (std::optional<Unmet> unmet = finder.examine(demand)) {
      all.push_back(std::move(*unmet));
    }
  }

  std::ranges::stable_sort(all, {}, [&](const Unmet& unmet) {
    return std::pair(context.order_of(context.place_of_need(unmet.user)), unmet.example.time);
  });
  return gather_mistakes(context, all);
}

std::string example_name(const Context& context, const Unmet& unmet) {
  return plan::render(context.plan.expressions, unmet.demand->written, unmet.example);
}

void note_other_consumers(const Context& context, const Mistake& mistake,
                          diagnostics::Diagnostic& finding) {
  constexpr std::size_t max_notes = 10;

  std::map<std::pair<std::string_view, source::Location>, const Demand*> others;
  for (const Unmet& unmet : mistake) {
    for (const Use user : unmet.demand->users) {
      others.try_emplace(context.order_of(context.place_of_need(user)), unmet.demand);
    }
  }
  others.erase(context.order_of(finding.location));

  std::size_t shown = 0;
  for (const auto& [order, demand] : others) {
    if (shown++ == max_notes) {
      finding.note(fmt::format("and in {} more places", others.size() - max_notes));
      break;
    }
    finding.note(order.second,
                 fmt::format("`{}` is needed here too", context.describe(demand->series)));
  }
}

}  // namespace pwc::checks
