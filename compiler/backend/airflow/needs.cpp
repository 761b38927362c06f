#include "compiler/backend/airflow/needs.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"
#include "compiler/backend/airflow/makers.h"
#include "compiler/backend/airflow/schedules.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/products.h"

namespace pwc::backend::airflow {
namespace {

// Keeps its keys in the order in which they first come.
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

bool is_same_day(const Sources& sources) {
  return sources.made_on && !sources.made_on->day;
}

class NeedsWriter {
 public:
  NeedsWriter(DagFile& file, SourceFinder& finder, TaskId task)
      : file_(file), plan_(file.plan()), finder_(finder), task_(file.layout().tasks[task]) {}

  TaskNeeds write();

 private:
  // A call of `Runs` or `Products`, under a comment.
  struct Sensed {
    std::string heading;
    std::string kind;
    Codes arguments;

    auto operator<=>(const Sensed&) const = default;
  };

  std::set<TaskId> same_day_makers(plan::JobId job);
  std::vector<Sensed> sensed_by(plan::JobId job);
  std::string day_code(const plan::Entry& need, const MakingDay& made_on);
  std::string makers_code(const Sources& sources);

  // For each DAG, schedule and product, the arguments that name them and their tasks among
  // `sources`.
  std::vector<Codes> addresses(const std::vector<Source>& sources);

  DagFile& file_;
  const plan::Plan& plan_;
  SourceFinder& finder_;
  const Task& task_;
  TaskNeeds needs_;
};

TaskNeeds NeedsWriter::write() {
  needs_.upstream = same_day_makers(task_.variants.front());
  for (const plan::JobId job : std::span(task_.variants).subspan(1)) {
    const std::set<TaskId> makers = same_day_makers(job);
    std::erase_if(needs_.upstream, [&](TaskId task) { return !makers.contains(task); });
  }

  Grouping<Sensed, time::DaySet> days_by_need;
  for (const plan::JobId job : task_.variants) {
    for (const Sensed& sensed : sensed_by(job)) {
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
std::set<TaskId> NeedsWriter::same_day_makers(plan::JobId job) {
  std::set<TaskId> makers;

  for (std::size_t index = 0; index < plan_.jobs[job].needs.size(); ++index) {
    const Sources& sources = finder_.of(job, index);
    for (const Source& source : sources.all) {
      if (is_same_day(sources) && file_.layout().tasks[source.task].dag == task_.dag &&
          includes(*source.days, daily_of(plan_, job).days)) {
        makers.insert(source.task);
      }
    }
  }
  return makers;
}

std::vector<NeedsWriter::Sensed> NeedsWriter::sensed_by(plan::JobId job) {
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
  Grouping<std::string, Names> names_by_makers;

  for (std::size_t index = 0; index < plan_.jobs[job].needs.size(); ++index) {
    const plan::Entry& need = plan_.jobs[job].needs[index];
    const Sources& sources = finder_.of(job, index);

    if (!sources.made_on) {
      if (task_.days != nullptr || !sources.all.empty()) {
        Names& names = names_by_makers[makers_code(sources)];
        names.compared.push_back(
            sources.all.empty() ? need : plan::need_entry(plan_.jobs[job], index).name);
        names.written.push_back(need);
        names.may_be_rewritten = names.may_be_rewritten || sources.may_be_rewritten;
      }
      continue;
    }

    std::vector<Source> indirect = sources.all;
    std::erase_if(indirect, [&](const Source& source) {
      return is_same_day(sources) && needs_.upstream.contains(source.task);
    });

    for (const Codes& address : addresses(indirect)) {
      Shifts& shifts = shifts_by_address[address];
      add_once(shifts.products, plan::describe(plan_.expressions, need.text));
      add_once(shifts.days, day_code(need, *sources.made_on));
    }
  }

  std::vector<Sensed> all;
  for (const auto& [address, shifts] : shifts_by_address) {
    all.push_back({comment(absl::StrJoin(shifts.products, ", ")), "Runs", address});
    all.back().arguments.push_back(of_run(list_of(shifts.days)));
  }

  for (const auto& [makers, names] : names_by_makers) {
    all.push_back({"", "Products", {of_run(list_of(item_codes(file_, names.compared)))}});
    if (makers != list_of({})) {
      all.back().arguments.push_back("made_by=" + makers);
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

std::string NeedsWriter::day_code(const plan::Entry& need, const MakingDay& made_on) {
  if (!made_on.day) {
    return "run.day";
  }

  ir::Algebra& algebra = file_.context().program.algebra();
  const plan::NumberId day = algebra.store(algebra.add(algebra.load(*made_on.day), made_on.shift));
  return item_code(file_, number_code(file_, day), need.span);
}

std::string NeedsWriter::makers_code(const Sources& sources) {
  Grouping<Codes, std::vector<Source>> sources_by_product;

  for (const Source& source : sources.all) {
    Codes product{of_run(list_of(item_codes(file_, {source.product})))};
    if (plan::is_undated(plan_.expressions, source.product)) {
      product.emplace_back("is_undated=True");
    } else if (source.within) {
      product.push_back(fmt::format("within=({}, {})", source.within->low, source.within->high));
    }
    sources_by_product[product].push_back(source);
  }

  Codes makers;
  for (const auto& [product, group] : sources_by_product) {
    for (Codes& arguments : addresses(group)) {
      append_all(arguments, product);
      makers.push_back(file_.call("Maker", arguments));
    }
  }
  return list_of(makers);
}

std::vector<Codes> NeedsWriter::addresses(const std::vector<Source>& sources) {
  const Layout& layout = file_.layout();
  Grouping<std::tuple<DagId, std::string, std::string>, Codes> tasks;

  for (const Source& source : sources) {
    const Task& task = layout.tasks[source.task];
    tasks[{task.dag, schedule_code(file_, source.task, source.days),
           product_key(plan_.expressions, source.product)}]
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

TaskNeeds needs_of(DagFile& file, SourceFinder& finder, TaskId task) {
  return NeedsWriter(file, finder, task).write();
}

}  // namespace pwc::backend::airflow
