// Waits among tasks serve a target that can work out a date or search for a name as it runs. A task
// is one or more templates of a job, which the target runs under one name.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include <absl/container/node_hash_set.h>

#include "compiler/lower/waits.h"
#include "runtime/plan/bounds.h"

namespace pwc::lower {

enum class TaskId : std::uint32_t {};

struct ProducingTask {
  TaskId task{};
  plan::Entry product;

  // A PBC task makes the product on these days. A coordinator has none.
  const time::DaySet* days = nullptr;

  // The product can be made this many days from the consumer's date, or with no bounds, on any day.
  std::optional<plan::Bounds> within;
};

// A name is made on `day + shift`, or with no `day`, on the consumer's own date.
struct ProductionDay {
  std::optional<plan::NumberId> day;
  std::int64_t shift = 0;
};

struct TaskWait {
  std::vector<ProducingTask> producers;

  // Without this, the runs have to be searched for by name.
  std::optional<ProductionDay> made_on;

  // A task that has the need may make the same data in the same run.
  bool may_be_rewritten = false;

  bool is_on_same_day() const { return made_on && !made_on->day; }
};

struct TaskWaits {
  support::Store<WaitId, TaskWait> all;

  // Tasks whose needs lead to each other have the same number, which counts from 1. A need on such
  // a task's run from before its first date is excused.
  std::map<TaskId, int> loops;

  // The `days` of the producers point into this.
  absl::node_hash_set<time::DaySet> calendars;

  const TaskWait& operator[](WaitId wait) const { return all[wait]; }
};

// The tasks are numbered from 0, and none is without a template.
TaskWaits waits_among_tasks(const plan::Plan& plan, const Waits& waits,
                            const support::Store<plan::JobId, TaskId>& task_of);

// This gives the lowest task of each cycle, where every task waits for those that it is mapped to.
std::vector<TaskId> cycles_among(const std::map<TaskId, std::set<TaskId>>& upstream);

}  // namespace pwc::lower
