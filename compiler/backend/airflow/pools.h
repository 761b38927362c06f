// Airflow has pools of its own. They have to exist before a task can run in one.

#pragma once

#include <string>

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

// This gives the argument `pool` if the job is in one, and reports a job that is in several.
Codes pool_arguments(const DagFile& file, plan::JobId job);

// The text is in the form that `airflow pools import` reads.
std::string pools_file(const Context& context);

}  // namespace pwc::backend::airflow
