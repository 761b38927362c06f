// A task of its own watches each deadline of a coordinator's actions.

#pragma once

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

// The terms come from `[deadlines]` and from the job's SLAs. One of a step gets a warning instead.
Codes deadline_terms(DagFile& file, plan::JobId job);

}  // namespace pwc::backend::airflow
