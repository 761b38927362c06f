// A forecaster plays some runs as ticks and workers would run them, and says how they go.

#pragma once

#include "runtime/forecast/capacity.h"
#include "runtime/forecast/expectations.h"
#include "runtime/forecast/forecast.h"
#include "runtime/forecast/simulation.h"

namespace pwc::forecast {

// It serves for one forecast.
class Forecaster {
 public:
  // The store is in the transaction in which the catalog was read. The flag means the same as for a
  // Graph.
  Forecaster(store::Store& store, scheduler::PlanCatalog& catalog, const Request& request,
             bool is_isolated = false);

  // The runs are given to this, and taken on, before they are played.
  Simulation& simulation() { return simulation_; }

  Forecast play(const TimingTable& timings);

 private:
  scheduler::Policy policy(bool is_isolated);
  void inherit_attempts(const Expectations& expectations);
  void describe_projects(Forecast& forecast) const;

  store::Store& store_;
  scheduler::PlanCatalog& catalog_;
  const Request& request_;
  Capacity capacity_;
  Simulation simulation_;
};

}  // namespace pwc::forecast
