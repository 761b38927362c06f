#include "compiler/lower/task_waits.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_set.h>

#include "compiler/dependencies/components.h"
#include "compiler/dependencies/name_time.h"
#include "compiler/dependencies/sample_dates.h"
#include "compiler/dependencies/shifted_dates.h"
#include "runtime/plan/evaluate.h"

namespace pwc::lower {
namespace {

using dependencies::Series;
using TaskOfJob = support::Store<plan::JobId, TaskId>;

plan::Bounds joined(plan::Bounds one, plan::Bounds other) {
  return {std::min(one.low, other.low), std::max(one.high, other.high)};
}

// This gives the day that `need` prints, if it prints one just as `product` prints its own.
std::optional<plan::NumberId> day_printed_like(const plan::Expressions& expressions,
                                               const plan::Shape& need,
                                               const plan::Shape& product) {
  std::optional<plan::NumberId> day;

  const auto is_alike = [&](const plan::Piece& piece, const plan::Piece& model) {
    const auto* digits = std::get_if<plan::Digits>(&piece);
    const auto* model_digits = std::get_if<plan::Digits>(&model);
    if (digits == nullptr || model_digits == nullptr) {
      return piece == model;
    }

    const plan::Node& field = expressions.numbers[digits->number];
    day = day.value_or(field.left);
    return field.op == expressions.numbers[model_digits->number].op && field.left == day &&
           digits->width == model_digits->width && digits->pad == model_digits->pad;
  };

  const bool is_same = need.prefix == product.prefix && need.suffix == product.suffix &&
                       std::ranges::equal(need.pieces, product.pieces, is_alike);
  return is_same ? day : std::nullopt;
}

class TaskWaitFinder {
 public:
  TaskWaitFinder(const plan::Plan& plan, const Waits& waits, const TaskOfJob& task_of,
                 absl::node_hash_set<time::DaySet>& calendars)
      : plan_(plan), waits_(waits), task_of_(task_of), calendars_(calendars) {}

  TaskWait find(const Wait& wait) {
    const Series need = Series::of(plan_, wait.name, wait.schedule);
    TaskWait found{.producers = producers_of(wait, need),
                   .may_be_rewritten = may_be_rewritten(wait)};

    if (!found.producers.empty() && need.daily(plan_) != nullptr && !found.may_be_rewritten) {
      found.made_on = printed_day(wait, need);
      if (!found.made_on && is_made_on_same_day(need, found.producers)) {
        found.made_on = ProductionDay{};
      }
    }
    return found;
  }

 private:
  Series series_of(ProductId id) const {
    return Series::of(plan_, waits_.products[id].name, waits_.products[id].schedule);
  }

  bool may_be_rewritten(const Wait& wait) const {
    if (!wait.is_data) {
      return false;
    }

    std::set<TaskId> consumers;
    for (const plan::JobId job : wait.consumers) {
      consumers.insert(task_of_[job]);
    }

    return std::ranges::any_of(wait.simultaneous_products, [&](ProductId product) {
      return std::ranges::any_of(waits_.products[product].producers, [&](Producer producer) {
        return consumers.contains(task_of_[producer.job]);
      });
    });
  }

  // The templates of a task that make one product count as one producer.
  std::vector<ProducingTask> producers_of(const Wait& wait, const Series& need) {
    std::map<std::tuple<TaskId, plan::TextId, std::string>, ProducingTask> by_task;

    for (const ProductId id : wait.possible_products) {
      const Series product = series_of(id);
      const std::optional<plan::Bounds> within = distance(need, product);

      for (const Producer producer : waits_.products[id].producers) {
        const TaskId task = task_of_[producer.job];
        const auto [entry, is_new] =
            by_task.try_emplace({task, product.entry.text, plan::key_of({}, product.entry.span)},
                                ProducingTask{task, product.entry, nullptr, within});
        ProducingTask& found = entry->second;

        if (const plan::Daily* daily = product.daily(plan_)) {
          time::DaySet days = is_new ? time::DaySet() : *found.days;
          found.days = &*calendars_.insert(days |= daily->days).first;
        }
        if (within && found.within) {
          found.within = joined(*within, *found.within);
        }
      }
    }

    std::vector<ProducingTask> producers;
    producers.reserve(by_task.size());
    for (const auto& [key, producer] : by_task) {
      producers.push_back(producer);
    }
    return producers;
  }

  // The same text is made whenever it is needed, and on no earlier day that would count too.
  bool is_made_on_same_day(const Series& need, const std::vector<ProducingTask>& producers) {
    return !need.entry.span && std::ranges::all_of(producers, [&](const ProducingTask& producer) {
      return producer.product == need.entry && producer.days != nullptr &&
             producer.days->includes(need.daily(plan_)->days) &&
             (plan::is_undated(plan_.expressions, need.entry) ||
              gives_each_name_once(need, producer.days));
    });
  }

  // The need prints some day, and every product prints its own date with one and the same shift.
  std::optional<ProductionDay> printed_day(const Wait& wait, const Series& need) const {
    const std::optional<std::int64_t> shift =
        dependencies::date_shift(plan_, series_of(wait.possible_products.front()));
    if (!shift) {
      return std::nullopt;
    }

    std::optional<plan::NumberId> day;
    for (const ProductId id : wait.possible_products) {
      const Series product = series_of(id);
      day = day_printed_like(plan_.expressions, need.shape, product.shape);

      if (!day || dependencies::date_shift(plan_, product) != shift) {
        return std::nullopt;
      }
    }

    if (!is_always_made(wait, need, *shift)) {
      return std::nullopt;
    }

    const bool is_own_day = dependencies::date_shift(plan_, need) == shift;
    return is_own_day ? ProductionDay{} : ProductionDay{day, -*shift};
  }

  // A name that nothing makes is outside data, an external product or a mistake. Only a search
  // tells those apart.
  bool is_always_made(const Wait& wait, const Series& need, std::int64_t shift) const {
    if (!wait.is_data) {
      return wait.is_always_met;
    }

    const std::optional<std::int64_t> need_shift = dependencies::date_shift(plan_, need);
    if (!need_shift) {
      return false;
    }

    time::DaySet made;
    for (const ProductId id : wait.possible_products) {
      made |= series_of(id).daily(plan_)->days;
    }
    return made.includes(need.daily(plan_)->days.shifted(*need_shift - shift));
  }

  bool gives_each_name_once(const Series& series, const time::DaySet* days) {
    const auto [entry, is_new] =
        are_distinct_.try_emplace({plan::key_of(series.shape.pieces, {}), days});

    if (is_new) {
      absl::flat_hash_set<std::string> names;
      entry->second = std::ranges::all_of(days->days(), [&](time::Day day) {
        return names.insert(plan::render(plan_.expressions, series.entry.text, {day})).second;
      });
    }
    return entry->second;
  }

  // A target can search all the dates of PBC, but a coordinator may have a thousand years of runs.
  std::optional<plan::Bounds> distance(const Series& need, const Series& product) {
    if ((need.daily(plan_) != nullptr && product.daily(plan_) != nullptr) ||
        need.shape.prefix != product.shape.prefix) {
      return std::nullopt;
    }

    const std::optional<plan::Bounds> needed = date_offsets(need);
    const std::optional<plan::Bounds> made = date_offsets(product);
    if (!needed || !made) {
      return std::nullopt;
    }

    // The margin is for the leap days and clock changes that the samples did not meet.
    constexpr std::int64_t margin = 2;
    return plan::Bounds{needed->low - made->high - margin, needed->high - made->low + margin};
  }

  // The offsets are the days between a run and the dates in its names. The last runs show any
  // drift.
  std::optional<plan::Bounds> date_offsets(const Series& series) {
    const auto [entry, is_new] = offsets_.try_emplace(
        {plan::key_of(series.shape.pieces, series.entry.span), series.schedule});
    if (is_new) {
      entry->second = sampled_offsets(series);
    }
    return entry->second;
  }

  std::optional<plan::Bounds> sampled_offsets(const Series& series) const {
    const std::optional<dependencies::NameTime> name_time =
        dependencies::NameTime::of(plan_.expressions, series);
    const std::optional<plan::Moment> last = dependencies::last_run(plan_, series.schedule);
    if (!name_time || !last) {
      return std::nullopt;
    }

    dependencies::Dates dates = dependencies::sample_dates(plan_, {&series, 1});
    dates.push_back({last->day - 31, last->day});

    std::optional<plan::Bounds> offsets;
    for (const time::DateRange range : dates) {
      for (const plan::Moment& run :
           plan::runs_on(plan_.schedules[series.schedule], range, plan_.zone)) {
        const plan::Bounds named = name_time->over(run);
        const plan::Bounds days{time::floor_divide(named.low, time::seconds_per_day) - run.day,
                                time::floor_divide(named.high, time::seconds_per_day) - run.day};
        offsets = joined(days, offsets.value_or(days));
      }
    }
    return offsets;
  }

  const plan::Plan& plan_;
  const Waits& waits_;
  const TaskOfJob& task_of_;
  absl::node_hash_set<time::DaySet>& calendars_;

  std::map<std::pair<std::string, const time::DaySet*>, bool> are_distinct_;
  std::map<std::pair<std::string, plan::ScheduleId>, std::optional<plan::Bounds>> offsets_;
};

// The graph's nodes are the tasks, then the products, and then the waits.
std::map<TaskId, int> loops_of(const Waits& waits, const TaskOfJob& task_of) {
  const auto node_of = [&](plan::JobId job) { return static_cast<std::uint32_t>(task_of[job]); };
  const auto first_product = static_cast<std::uint32_t>(task_of.size());

  std::vector<dependencies::Edge> edges;
  std::uint32_t node = first_product;

  for (const Product& product : waits.products) {
    for (const Producer producer : product.producers) {
      edges.push_back({node, node_of(producer.job)});
    }
    ++node;
  }

  for (const Wait& wait : waits.all) {
    for (const plan::JobId job : wait.consumers) {
      edges.push_back({node_of(job), node});
    }
    for (const ProductId product : wait.products) {
      edges.push_back({node, first_product + static_cast<std::uint32_t>(product)});
    }
    ++node;
  }

  std::map<TaskId, int> loops;
  int loop = 0;
  for (const std::vector<dependencies::Edge>& component : dependencies::cyclic_components(edges)) {
    ++loop;
    for (const dependencies::Edge& edge : component) {
      if (edge.from < first_product) {
        loops[static_cast<TaskId>(edge.from)] = loop;
      }
    }
  }
  return loops;
}

}  // namespace

TaskWaits waits_among_tasks(const plan::Plan& plan, const Waits& waits, const TaskOfJob& task_of) {
  TaskWaits found{.loops = loops_of(waits, task_of)};
  TaskWaitFinder finder(plan, waits, task_of, found.calendars);

  for (const Wait& wait : waits.all) {
    found.all.add(finder.find(wait));
  }
  return found;
}

std::vector<TaskId> cycles_among(const std::map<TaskId, std::set<TaskId>>& upstream) {
  std::vector<dependencies::Edge> edges;
  for (const auto& [task, others] : upstream) {
    for (const TaskId other : others) {
      edges.push_back({static_cast<std::uint32_t>(other), static_cast<std::uint32_t>(task)});
    }
  }

  std::vector<TaskId> lowest;
  for (const std::vector<dependencies::Edge>& cycle : dependencies::cyclic_components(edges)) {
    lowest.push_back(static_cast<TaskId>(std::ranges::min(cycle, {}, &dependencies::Edge::to).to));
  }
  return lowest;
}

}  // namespace pwc::lower
