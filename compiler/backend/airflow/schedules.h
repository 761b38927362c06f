// A schedule is written for the support package, and as the cron line that starts its DAG.

#pragma once

#include <string>

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

// The code is the name of a constant. For a PBC task, `days` says which of its days are meant.
std::string schedule_code(DagFile& file, TaskId task, const time::DaySet* days);

// The code is `**` and a call, which give `DAG` the arguments that say when it runs.
std::string trigger_code(DagFile& file);

// Airflow has to count from a schedule's start if no cron line can say the schedule.
bool counts_from_start(const plan::Schedule& schedule);

}  // namespace pwc::backend::airflow
