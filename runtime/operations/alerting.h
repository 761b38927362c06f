#pragma once

#include <functional>
#include <span>
#include <string>

#include "runtime/alerts/courier.h"
#include "runtime/alerts/monitor.h"
#include "runtime/operations/observer.h"

namespace pwc::operations {

// This joins a monitor and a courier to a runtime's loop. No job depends on them, so their errors
// are only warnings, and they try again.
class Alerting {
 public:
  Alerting(store::Store& store, process::EventLoop& loop, scheduler::Clock& clock,
           Observer& observer, alerts::Monitor::Settings settings);

  // This comes before each of the scheduler's steps, and mostly does nothing.
  void step(scheduler::PlanCatalog& catalog);

  void note_failure(const store::Record& record);

  // This makes the last search. Then `deliver` is called after each wait, while it is sending.
  void leave(scheduler::PlanCatalog& catalog);
  void deliver();

  bool is_sending() const { return courier_.is_sending(); }

 private:
  bool is_watching() const;
  void begin(scheduler::PlanCatalog& catalog);
  void search(scheduler::PlanCatalog& catalog, bool is_leaving);
  void attempt(const std::function<void()>& work);
  void report(std::span<const store::EventRecord> news);

  scheduler::Clock& clock_;
  Observer& observer_;
  alerts::Monitor monitor_;
  alerts::Courier courier_;

  // The time is an `uptime`, which does not jump.
  store::Duration next_search_;

  // This runtime has seen a run of its own fail or time out.
  bool has_seen_failure_ = false;

  // New settings may leave deliveries to be dropped, even in a project that is no longer watched.
  bool has_new_settings_ = false;

  // After an error, nothing is tried before the next search. The error is reported once, however
  // long it lasts.
  bool is_resting_ = false;
  std::string error_;
};

}  // namespace pwc::operations
