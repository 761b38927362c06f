// What Airflow fixes for a task when it reads the DAG, and so cannot change from run to run.

#pragma once

#include <cstdint>

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

// In seconds, and 0 for none.
std::int64_t time_limit_of(DagFile& file, const Task& task);

// The priority and queue, which a job shares with its sensor.
Codes placement_arguments(DagFile& file, const plan::Batch& batch);

// Retries, what becomes of a failure, and notifications.
Codes hook_arguments(DagFile& file, const plan::Batch& batch);

}  // namespace pwc::backend::airflow
