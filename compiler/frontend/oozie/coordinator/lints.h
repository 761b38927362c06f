// These lints look at a coordinator by itself. Each has a file of its own.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/coordinator/event.h"
#include "runtime/time/cron.h"

namespace pwc::frontend::oozie::coordinator {

void check_cron_ignores_timezone(const time::Cron& cron, const EvaluatedText& frequency,
                                 const EvaluatedText& zone_name, const Timetable& timetable,
                                 ApplicationReader& reader);

void check_cron_weekday(const time::Cron& cron, const EvaluatedText& frequency,
                        ApplicationReader& reader);

// The finding is that the frequency is no cron of Oozie's. It may be one of another program's.
void add_cron_fix(const EvaluatedText& frequency, diagnostics::Diagnostic& found);

void check_day_in_minutes(const Period& frequency, const EvaluatedText& zone_name,
                          const time::Zone& zone, const Timetable& timetable,
                          ApplicationReader& reader);

void check_date_pattern(const std::string& pattern, source::Location call,
                        ApplicationReader& reader);

// The event has been read without a fault, and its coordinator has actions.
struct EventInContext {
  const Event& event;
  const Dataset& dataset;
  const time::Recurrence& instances;

  const Timetable& timetable;
  time::Instant first_action;

  // These count the coordinator's events that use the dataset, this one among them.
  std::ptrdiff_t reader_count = 0;
  std::ptrdiff_t writer_count = 0;
};

void check_uri_scheme(const Dataset& dataset, ApplicationReader& reader);
void check_coarse_uri(const EventInContext& use, ApplicationReader& reader);
void check_before_initial_instance(const std::vector<EventInContext>& uses,
                                   ApplicationReader& reader);

// These two apply to inputs.
void check_two_days_back(const EventInContext& use, ApplicationReader& reader);
void check_lone_instance(const EventInContext& use, ApplicationReader& reader);

// The resolution is the least time in which the URI changes, in seconds. A fixed URI has none.
std::optional<std::int64_t> resolution_of(const UriPattern& pattern);

// This holds when no two instances of the event's dataset have the same URI.
bool names_each_instance(const Event& event);

}  // namespace pwc::frontend::oozie::coordinator
