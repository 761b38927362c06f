// A task's needs become edges where they can, and its sensor waits for the rest.

#pragma once

#include <set>

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

struct TaskNeeds {
  // The task needs these tasks of its own DAG on every one of its days, and for that same day.
  std::set<TaskId> upstream;

  // These become the items of the sensor's `needs`.
  Codes sensed;
};

TaskNeeds needs_of(DagFile& file, TaskId task);

}  // namespace pwc::backend::airflow
