// The layout says which DAG and task each job template becomes.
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
  // For a coordinator, the id is that of the task that succeeds when its action does.
  std::string id;

  DagId dag{};

  // Variants are templates of one job that differ only in their texts. No two run on one day.
  std::vector<plan::JobId> variants;

  // A PBC task runs on `days`, and is due `due` seconds after the start of each.
  const time::DaySet* days = nullptr;
  plan::Bounds due;
};

struct Dag {
  std::string id;
  std::vector<TaskId> tasks;

  // A PBC DAG has a task to run on each of `days`, and starts `lag` seconds into the day.
  const time::DaySet* days = nullptr;
  std::int64_t lag = 0;
};

struct Layout {
  explicit Layout(const Context& context);

  // The Variables of this deployment are named after it.
  std::string name;

  Calendars calendars;
  support::Store<DagId, Dag> dags;
  support::Store<TaskId, Task> tasks;
  support::Store<plan::JobId, TaskId> task_of;

  lower::Waits waits;
  lower::TaskWaits task_waits;
};

// The job must be a PBC job.
const plan::Daily& daily_of(const plan::Plan& plan, plan::JobId job);

}  // namespace pwc::backend::airflow
