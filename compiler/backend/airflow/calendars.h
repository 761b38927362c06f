// Sets of days, as cron lines and the support package's `Days` say them.

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <absl/container/node_hash_set.h>

#include "compiler/backend/airflow/python.h"
#include "runtime/plan/cron.h"
#include "runtime/plan/day_set.h"

namespace pwc::backend::airflow {

// The day fields of a cron that fires on all of `days`, and between the first and the last of them
// on as few others as one list of weekdays or of days of the month allows.
plan::Cron covering_cron(const plan::DaySet& days);

// "* * MON-FRI". For day fields that croniter does not have, it fires on more days.
std::string day_fields(const plan::Cron& cron);

// "[0, 30]".
std::string python_set(std::uint64_t bits);

// "on_MON-FRI". Empty for every day.
std::string calendar_label(const plan::Cron& cron);

// The arguments of `Days`.
Codes days_arguments(const plan::Cron& cron, plan::DateRange range);

// Thousands of jobs share a few calendars, so each is worked out once. Equal sets have one address.
class Calendars {
 public:
  const plan::DaySet* intern(const plan::DaySet& days) { return &*sets_.insert(days).first; }

  const plan::Cron& cover(const plan::DaySet* days);

  // The arguments of the `Days` that holds exactly these.
  const Codes& arguments(const plan::DaySet* days);

 private:
  absl::node_hash_set<plan::DaySet> sets_;
  std::map<const plan::DaySet*, plan::Cron> covers_;
  std::map<const plan::DaySet*, Codes> arguments_;
};

}  // namespace pwc::backend::airflow
