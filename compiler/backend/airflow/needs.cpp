#include "compiler/backend/airflow/needs.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"
#include "compiler/backend/airflow/product_keys.h"
#include "compiler/backend/airflow/schedules.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/shape.h"

namespace pwc::backend::airflow {
namespace {

using lower::ProducingTask;
using lower::TaskWait;

// A grouping keeps its keys in the order in which they first come.
template <class Key, class Value>
class Grouping {
 public:
  Value& operator[](const Key& key) {
    const auto [entry, is_new] = places_.try_emplace(key, groups_.size());
    if (is_new) {
      groups_.emplace_back(key, Value());
    }
    return groups_[entry->second].second;
  }

  auto begin() const { return groups_.begin(); }

  auto end() const { return groups_.end(); }

 private:
  std::map<Key, std::size_t> places_;
  std::vector<std::pair<Key, Value>> groups_;
};

void add_once(Codes& codes, const std::string& code) {
  if (std::ranges::find(codes, code) == codes.end()) {
    codes.push_back(code);
  }
}

class NeedsWriter {
 public:
  NeedsWriter(DagFile& file, TaskId task)
      : file_(file), plan_(file.plan()), task_(file.layout().tasks[task]) {}

  TaskNeeds write();

 private:
  // A sensor's need is written as a call of `Runs` or `Products`, under a comment.
  struct SensorNeed {
    std::string heading;
    std::string kind;
    Codes arguments;

    auto operator<=>(const SensorNeed&) const = default;
  };

  std::set<TaskId> same_day_producers(plan::JobId job);
  std::vector<SensorNeed> sensor_needs_of(plan::JobId job);
  std::string day_code(const plan::Entry& need, const lower::ProductionDay& made_on);
  std::string producers_code(const TaskWait& wait);

  // For each DAG, schedule and product, this gives the arguments that name them and their tasks.
  std::vector<Codes> addresses(const std::vector<ProducingTask>& producers);

  DagFile& file_;
  const plan::Plan& plan_;
  const Task& task_;
  TaskNeeds needs_;
};

TaskNeeds NeedsWriter::write() {
  needs_.upstream = same_day_producers(task_.variants.front());
  for (const plan::JobId job : std::span(task_.variants).subspan(1)) {
    const std::set<TaskId> producers = same_day_producers(job);
    std::erase_if(needs_.upstream, [&](TaskId task) { return !producers.contains(task); });
  }

  Grouping<SensorNeed, time::DaySet> days_by_need;
  for (const plan::JobId job : task_.variants) {
    for (const SensorNeed& sensed : sensor_needs_of(job)) {
      days_by_need[sensed] |= task_.days != nullptr ? daily_of(plan_, job).days : time::DaySet();
    }
  }

  for (const auto& [sensed, days] : days_by_need) {
    Codes arguments = sensed.arguments;
    if (task_.days != nullptr && days != *task_.days) {
      arguments.push_back("on=" + file_.days(file_.layout().calendars.intern(days)));
    }
    needs_.sensed.push_back(sensed.heading + file_.call(sensed.kind, arguments));
  }
  return std::move(needs_);
}

// A task is skipped on a day that is not its own, and Airflow then skips those after it.
std::set<TaskId> NeedsWriter::same_day_producers(plan::JobId job) {
  std::set<TaskId> producers;

  for (const lower::WaitId id : file_.layout().waits.of_job[job]) {
    const TaskWait& wait = file_.layout().task_waits[id];
    for (const ProducingTask& producer : wait.producers) {
      if (wait.is_on_same_day() && file_.layout().tasks[producer.task].dag == task_.dag &&
          producer.days->includes(daily_of(plan_, job).days)) {
        producers.insert(producer.task);
      }
    }
  }
  return producers;
}

std::vector<NeedsWriter::SensorNeed> NeedsWriter::sensor_needs_of(plan::JobId job) {
  struct Shifts {
    Codes products;
    Codes days;
  };

  struct Names {
    plan::List compared;
    plan::List written;
    bool may_be_rewritten = false;
  };

  Grouping<Codes, Shifts> shifts_by_address;
  Grouping<std::string, Names> names_by_producers;

  const std::span<const lower::WaitId> waits = file_.layout().waits.of_job[job];
  for (std::size_t index = 0; index < waits.size(); ++index) {
    const plan::Entry& need = plan_.jobs[job].needs[index];
    const TaskWait& wait = file_.layout().task_waits[waits[index]];

    if (!wait.made_on) {
      if (task_.days != nullptr || !wait.producers.empty()) {
        Names& names = names_by_producers[producers_code(wait)];
        names.compared.push_back(wait.producers.empty() ? need
                                                        : file_.layout().waits[waits[index]].name);
        names.written.push_back(need);
        names.may_be_rewritten = names.may_be_rewritten || wait.may_be_rewritten;
      }
      continue;
    }

    std::vector<ProducingTask> indirect = wait.producers;
    std::erase_if(indirect, [&](const ProducingTask& producer) {
      return wait.is_on_same_day() && needs_.upstream.contains(producer.task);
    });

    for (const Codes& address : addresses(indirect)) {
      Shifts& shifts = shifts_by_address[address];
      add_once(shifts.products, plan::describe(plan_.expressions, need.text));
      add_once(shifts.days, day_code(need, *wait.made_on));
    }
  }

  std::vector<SensorNeed> all;
  for (const auto& [address, shifts] : shifts_by_address) {
    all.push_back({comment(absl::StrJoin(shifts.products, ", ")), "Runs", address});
    all.back().arguments.push_back(of_run(list_of(shifts.days)));
  }

  for (const auto& [producers, names] : names_by_producers) {
    all.push_back({"", "Products", {of_run(list_of(item_codes(file_, names.compared)))}});
    if (producers != list_of({})) {
      all.back().arguments.push_back("made_by=" + producers);
    }
    if (task_.days == nullptr) {
      all.back().arguments.emplace_back("is_input=True");
    } else if (names.written != names.compared) {
      all.back().arguments.push_back("paths=" + of_run(list_of(item_codes(file_, names.written))));
    }
    if (names.may_be_rewritten) {
      const std::string& dag = file_.layout().dags[task_.dag].id;
      all.back().arguments.push_back(
          "own_task=" + bracketed("(", {string_literal(dag), string_literal(task_.id)}, ")"));
    }
  }
  return all;
}

std::string NeedsWriter::day_code(const plan::Entry& need, const lower::ProductionDay& made_on) {
  if (!made_on.day) {
    return "run.day";
  }

  ir::Algebra& algebra = file_.context().program.algebra();
  const plan::NumberId day = algebra.store(algebra.add(algebra.load(*made_on.day), made_on.shift));
  return item_code(file_, number_code(file_, day), need.span);
}

std::string NeedsWriter::producers_code(const TaskWait& wait) {
  Grouping<Codes, std::vector<ProducingTask>> producers_by_product;

  for (const ProducingTask& producer : wait.producers) {
    Codes product{of_run(list_of(item_codes(file_, {producer.product})))};
    if (plan::is_undated(plan_.expressions, producer.product)) {
      product.emplace_back("is_undated=True");
    } else if (producer.within) {
      product.push_back(
          fmt::format("within=({}, {})", producer.within->low, producer.within->high));
    }
    producers_by_product[product].push_back(producer);
  }

  Codes producers;
  for (const auto& [product, group] : producers_by_product) {
    for (Codes& arguments : addresses(group)) {
      append_all(arguments, product);
      producers.push_back(file_.call("Maker", arguments));
    }
  }
  return list_of(producers);
}

std::vector<Codes> NeedsWriter::addresses(const std::vector<ProducingTask>& producers) {
  const Layout& layout = file_.layout();
  Grouping<std::tuple<DagId, std::string, std::string>, Codes> tasks;

  for (const ProducingTask& producer : producers) {
    const Task& task = layout.tasks[producer.task];
    tasks[{task.dag, schedule_code(file_, producer.task, producer.days),
           product_key(plan_.expressions, producer.product)}]
        .push_back(string_literal(task.id));
  }

  std::vector<Codes> all;
  for (const auto& [place, ids] : tasks) {
    const auto& [dag, schedule, product] = place;
    all.push_back(
        {string_literal(layout.dags[dag].id), list_of(ids), schedule, string_literal(product)});
  }
  return all;
}

}  // namespace

TaskNeeds needs_of(DagFile& file, TaskId task) {
  return NeedsWriter(file, task).write();
}

}  // namespace pwc::backend::airflow
