#pragma once

#include <optional>
#include <vector>

#include "runtime/alerts/lateness.h"
#include "runtime/operations/pauses.h"
#include "runtime/operations/reasons.h"
#include "runtime/operations/steps.h"

namespace pwc::operations {

struct RunStatus {
  store::Record record;
  std::vector<Step> steps;

  // These say what the record cannot: that nothing is going to move the run on.
  bool has_lost_runtime = false;
  std::optional<Orphan> orphan;
  std::optional<Pause> pause;

  // These come from the run's plan. Only an action has a nominal time.
  time::Zone zone;
  std::optional<store::Time> nominal_time;
  std::optional<store::Time> deadline;

  // This is the first deadline that the run has missed, even if it has succeeded since.
  std::optional<alerts::Miss> miss;
};

// The run, which has this id, must have succeeded by then.
std::optional<store::Time> deadline_of(const scheduler::PlanCatalog& catalog, const plan::Run& run,
                                       const std::string& id);

// It serves within one transaction, and reads the plans only once it is asked about a run.
class StatusReader {
 public:
  StatusReader(store::Store& store, store::Time now) : store_(store), now_(now) {}

  store::Store& store() const { return store_; }

  store::Time now() const { return now_; }

  scheduler::PlanCatalog& catalog();
  const Pauses& pauses();

  std::optional<alerts::Miss> first_miss(const store::Record& record);
  RunStatus status_of(const store::Record& record);

 private:
  store::Store& store_;
  store::Time now_;
  std::optional<scheduler::PlanCatalog> catalog_;
  std::optional<Pauses> pauses_;
};

}  // namespace pwc::operations
