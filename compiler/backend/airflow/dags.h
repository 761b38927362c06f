// Each kind of DAG has a function that writes the text of its file.

#pragma once

#include <string>

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

std::string write_batch_dag(DagFile& file);
std::string write_coordinator_dag(DagFile& file);

// The nodes of an action's workflow become a list, and its sub-workflows become constants.
std::string workflow_code(DagFile& file, const plan::Action& action);

}  // namespace pwc::backend::airflow
