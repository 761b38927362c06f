#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/job_history.h"
#include "runtime/operations/next_runs.h"

namespace pwc::operations {

struct JobRequest {
  // This is a job's name, or the id of one of its runs.
  std::string job;

  // The runs are those of the latest dates up to this one. A date is never split, so there may be
  // more than the limit.
  time::Day last_date = store::all_dates.last;
  std::size_t limit = 60;
};

struct JobRun {
  store::Record record;

  // A run that is in no plan any more has neither time.
  std::optional<store::Time> due;
  std::optional<store::Time> deadline;

  // It has missed a deadline, even if it has succeeded since.
  bool is_late = false;
};

struct JobDetails {
  // This also has the job's record, zone and pause.
  NextRuns coming;

  std::string project;
  bool is_coordinator = false;

  // The path is relative to the project's root.
  std::string file;
  std::uint32_t line = 0;

  // Forecasts expect an attempt to take this long.
  std::optional<store::Duration> usual_duration;

  // These hold for its next run, or else for its last.
  std::vector<plan::Pool> pools;
  std::optional<store::Duration> time_limit;

  // In both lists the oldest comes first. The events are those of the runs, and the job's pauses.
  std::vector<JobRun> runs;
  std::vector<HistoryEvent> events;

  // If the job has earlier runs, the last of them is of this date.
  std::optional<time::Day> earlier_date;
};

JobDetails job_details(const Context& context, const JobRequest& request);

}  // namespace pwc::operations
