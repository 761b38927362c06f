// An update is what one search of a project adds to the outbox. It is worked out by reading alone.

#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/alerts/events.h"
#include "runtime/alerts/gathering.h"

namespace pwc::alerts {

// A project has at most one forecast in this time, whichever runtimes serve it.
constexpr Duration forecast_interval = std::chrono::minutes(5);

struct Update {
  Project project;

  // The watch is as it is to become, but has the turn that was read. Warnings leave it alone.
  std::optional<store::WatchRecord> watch;

  // Whoever writes this update makes the project's next forecast.
  bool claims_forecast = false;

  // These events are new. They are held back, unless they are among the told ones too.
  std::vector<store::EventRecord> found;
  std::vector<store::EventRecord> told;

  std::vector<store::AlertRecord> alerts;
};

// An updater lives within one transaction.
class Updater {
 public:
  struct Setup {
    const Project& project;
    scheduler::PlanCatalog& catalog;
    store::Store& store;
    Time now;

    // These two are as for `gather` and a Draft.
    bool is_leaving = false;
    const std::string& store_option;
  };

  explicit Updater(const Setup& setup) : setup_(setup), update_{setup.project} {}

  // One of these two is called, and once. Neither gives an update if there is nothing to do. The
  // failures are records that the store may no longer have in that state.
  std::optional<Update> search(const store::WatchRecord& watch,
                               std::span<const store::Record> failures);
  std::optional<Update> warn(const forecast::Forecast& forecast);

 private:
  bool is_forecast_due(const store::WatchRecord& watch) const;
  bool is_release_due(const store::WatchRecord& watch) const;
  void find_events(store::WatchRecord& watch, std::span<const store::Record> failures);
  void release_events(store::WatchRecord& watch);
  Gathering gather_now(std::span<const store::EventRecord> events) const;
  std::vector<Finding> with_causes(std::vector<store::EventRecord> events);
  void raise(std::span<const Finding> findings, const Bundle& bundle);
  Chains& chains();

  Setup setup_;
  Update update_;

  // Most searches need none.
  std::optional<Chains> chains_;
};

}  // namespace pwc::alerts
