// The arguments of a PBC job's task that Airflow fixes when it reads the DAG.

#pragma once

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

// The priority and queue, which a job shares with its sensor.
Codes placement_arguments(DagFile& file, plan::JobId job);

// Retries, what becomes of a failure, and notifications.
Codes hook_arguments(DagFile& file, plan::JobId job);

}  // namespace pwc::backend::airflow
