// Which DAG and task each job template becomes.
//
// Airflow keeps history by these ids, so they depend only on a job's own name and file. The PBC
// files of one folder share a DAG if they run on the same days, and a coordinator is a DAG.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/backend/airflow/calendars.h"
#include "compiler/backend/common/context.h"
#include "compiler/lower/task_waits.h"

namespace pwc::backend::airflow {

using lower::TaskId;

enum class DagId : std::uint32_t {};

struct Task {
  // For a coordinator, the task that succeeds when its action does.
  std::string id;

  DagId dag{};

  // The templates of one job that differ only in their texts. No two run on one day.
  std::vector<plan::JobId> variants;

  // For PBC: the days on which it runs, and the seconds from the start of those until it is due.
  const time::DaySet* days = nullptr;
  plan::Bounds due;
};

struct Dag {
  std::string id;
  std::vector<TaskId> tasks;

  // For PBC: the days on which a task runs, and the seconds from their start until the DAG does.
  const time::DaySet* days = nullptr;
  std::int64_t lag = 0;
};

struct Layout {
  explicit Layout(const Context& context);

  // What the Variables of this deployment are named after.
  std::string name;

  Calendars calendars;
  support::Store<DagId, Dag> dags;
  support::Store<TaskId, Task> tasks;
  support::Store<plan::JobId, TaskId> task_of;

  lower::Waits waits;
  lower::TaskWaits task_waits;
};

// Of a PBC job.
const plan::Daily& daily_of(const plan::Plan& plan, plan::JobId job);

}  // namespace pwc::backend::airflow
