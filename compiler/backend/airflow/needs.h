// A task's needs, as edges where they can be, and otherwise as what its sensor waits for.

#pragma once

#include <set>

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

struct TaskNeeds {
  // Tasks of the same DAG that it needs on every one of its days, and for that same day.
  std::set<TaskId> upstream;

  // Items of the sensor's `needs`.
  Codes sensed;
};

TaskNeeds needs_of(DagFile& file, TaskId task);

}  // namespace pwc::backend::airflow
