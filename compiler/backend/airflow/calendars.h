// Sets of days are written as cron lines, or as the support package's `Days`.

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <absl/container/node_hash_set.h>

#include "compiler/backend/airflow/python.h"
#include "runtime/time/cron.h"
#include "runtime/time/day_set.h"

namespace pwc::backend::airflow {

// The cron has only day fields. It fires on all of `days`, and between the first and the last of
// them on as few others as one list of weekdays or of days of the month allows.
time::Cron covering_cron(const time::DaySet& days);

// The fields look like "* * MON-FRI". Where croniter lacks a day field, they fire on more days.
std::string day_fields(const time::Cron& cron);

// A set looks like "[0, 30]".
std::string python_set(std::uint64_t bits);

// A label looks like "on_MON-FRI", and is empty for every day.
std::string calendar_label(const time::Cron& cron);

// The arguments are for a call of `Days`.
Codes days_arguments(const time::Cron& cron, time::DateRange range);

// Thousands of jobs share a few calendars, so each is worked out once. Equal sets have one address.
class Calendars {
 public:
  const time::DaySet* intern(const time::DaySet& days) { return &*sets_.insert(days).first; }

  const time::Cron& cover(const time::DaySet* days);

  // With these arguments, a `Days` holds exactly `days`.
  const Codes& arguments(const time::DaySet* days);

 private:
  absl::node_hash_set<time::DaySet> sets_;
  std::map<const time::DaySet*, time::Cron> covers_;
  std::map<const time::DaySet*, Codes> arguments_;
};

}  // namespace pwc::backend::airflow
