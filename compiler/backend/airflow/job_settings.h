// Airflow fixes these arguments of a PBC job's task when it reads the DAG.

#pragma once

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

// The placement is the priority and queue, which a job shares with its sensor.
Codes placement_arguments(DagFile& file, plan::JobId job);

// The hooks set the retries, what becomes of a failure, and the notifications.
Codes hook_arguments(DagFile& file, plan::JobId job);

}  // namespace pwc::backend::airflow
