// Events follow from what a store holds, so whichever runtime looks next finds the same ones.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/alerts/causes.h"
#include "runtime/alerts/lateness.h"
#include "runtime/alerts/project.h"
#include "runtime/forecast/forecast.h"

namespace pwc::alerts {

// A search finds the events of one project's runs. It lives within one transaction.
class EventSearch {
 public:
  // The last search was at the time `searched`.
  EventSearch(const Project& project, scheduler::PlanCatalog& catalog, store::Store& store,
              Time searched, Time now);

  // These come in this order. The first is for failures that the store may no longer show, and the
  // second for the runs that have changed since the last search. The third is for those that time
  // alone, or new settings, may have made worth an event.
  void add_failures(std::span<const store::Record> records);
  void add_changed(std::span<const store::Record> records);
  void add_unfinished(std::span<const store::Record> records);

  // The events that the store does not know yet are given, each once and the earliest first.
  std::vector<store::EventRecord> take_new_events(Chains& chains);

  // The watch then also waits for the deadlines that the added runs have ahead.
  void extend(store::WatchRecord& watch) const;

 private:
  // An event has no topic until it is known to be new, since finding its cause takes time.
  struct Candidate {
    store::EventRecord event;
    store::Record record;
  };

  bool is_own(const store::Record& record) const;
  void add_failure(const store::Record& record, bool has_changed);
  void add_misses(const store::Record& record);
  void add_topics(Chains& chains);

  const Project& project_;
  scheduler::PlanCatalog& catalog_;
  store::Store& store_;
  Time horizon_;
  Time now_;

  std::vector<Candidate> candidates_;
  std::optional<Time> next_deadline_;
  time::Day first_date_ = store::all_dates.last;
};

// An alert is written from its events, each with its cause if that is still known.
struct Finding {
  store::EventRecord event;
  std::optional<Cause> cause;
};

// These are the project's runs that a forecast says will be late, but for those that the store has
// warned of, and those behind a failure that has an alert of its own. The earliest comes first.
std::vector<Finding> find_warnings(const Project& project, const forecast::Forecast& forecast,
                                   scheduler::PlanCatalog& catalog, store::Store& store, Time now);

}  // namespace pwc::alerts
