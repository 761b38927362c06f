// Sets of days, as cron lines and the support package's `Days` say them.

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <absl/container/node_hash_set.h>

#include "compiler/backend/airflow/python.h"
#include "runtime/time/cron.h"
#include "runtime/time/day_set.h"

namespace pwc::backend::airflow {

// The day fields of a cron that fires on all of `days`, and between the first and the last of them
// on as few others as one list of weekdays or of days of the month allows.
time::Cron covering_cron(const time::DaySet& days);

// "* * MON-FRI". For day fields that croniter does not have, it fires on more days.
std::string day_fields(const time::Cron& cron);

// "[0, 30]".
std::string python_set(std::uint64_t bits);

// "on_MON-FRI". Empty for every day.
std::string calendar_label(const time::Cron& cron);

// The arguments of `Days`.
Codes days_arguments(const time::Cron& cron, time::DateRange range);

// Thousands of jobs share a few calendars, so each is worked out once. Equal sets have one address.
class Calendars {
 public:
  const time::DaySet* intern(const time::DaySet& days) { return &*sets_.insert(days).first; }

  const time::Cron& cover(const time::DaySet* days);

  // The arguments of the `Days` that holds exactly these.
  const Codes& arguments(const time::DaySet* days);

 private:
  absl::node_hash_set<time::DaySet> sets_;
  std::map<const time::DaySet*, time::Cron> covers_;
  std::map<const time::DaySet*, Codes> arguments_;
};

}  // namespace pwc::backend::airflow
