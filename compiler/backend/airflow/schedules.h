// Schedules as the support package has them, and the cron lines that start their DAGs.

#pragma once

#include <string>

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

// The name of a constant. For a PBC task, `days` says which of its days are meant.
std::string schedule_code(DagFile& file, TaskId task, const time::DaySet* days);

// The arguments of `DAG` that say when it runs, as `**` and a call.
std::string trigger_code(DagFile& file);

// Whether no cron line can say the schedule, so that Airflow has to count from its start.
bool counts_from_start(const plan::Schedule& schedule);

}  // namespace pwc::backend::airflow
