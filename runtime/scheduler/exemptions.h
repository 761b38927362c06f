// An exemption lets a need on an unregistered run count as met. docs/runtime.md has the rule.

#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "runtime/scheduler/history.h"
#include "runtime/scheduler/plan_catalog.h"

namespace pwc::scheduler {

enum class Exemption : std::uint8_t {
  None,
  BeforeProject,  // it is history from before the store
  OnLoop,         // it is before its job began, and the job could not start otherwise
  Renamed,        // a job that the plan no longer has made the product
  Pruned,         // it succeeded
  LookedFor,      // its done-flag has to be there instead
  NotSelected     // the operator asked for a trial of other runs
};

class Exemptions {
 public:
  // If it `is_isolated`, every run that is not registered has one.
  Exemptions(PlanCatalog& catalog, History& history, bool is_isolated)
      : catalog_(catalog), history_(history), is_isolated_(is_isolated) {}

  Exemption find(const plan::Need& need, const plan::Run& consumer, const plan::Run& producer);

  // Here the data's done-flag is looked for. A flag proves nothing if the run that was to make the
  // data has been deleted, or was renamed before it succeeded.
  Exemption find_for_flag(const plan::Need& need, const plan::Run& consumer,
                          const plan::Run& producer);

  // Consumers of one plan and date get the same answer if they agree in the first of these, unless
  // the second holds for a producer.
  bool is_before_project(const plan::Run& consumer) const;
  bool depends_on_consumer(const plan::Run& consumer, const plan::Run& producer) const;

  // An answer is outdated if it rests on the state of this run, and that has changed.
  bool is_outdated_by(const store::Record& record) const;

 private:
  // The value says what became of the runs that earlier plans had in a producer's place.
  enum class Predecessors : std::uint8_t { NeverRegistered, Unfinished, Succeeded };

  Predecessors predecessors_of(const plan::Need& need, const plan::Run& consumer,
                               const plan::Run& producer);
  Predecessors outcome_of(const plan::Run& run);
  static Predecessors outcome_of(const store::Record& record);

  const store::Beginning& beginning_of_project(const plan::Run& run) const;
  bool is_before(const std::optional<store::Beginning>& beginning, const plan::Run& run) const;
  bool is_past_for(const std::optional<store::Beginning>& beginning, const plan::Run& consumer,
                   const plan::Run& producer) const;
  bool is_on_loop(const plan::Run& consumer, const plan::Run& producer);
  bool depends_on(const plan::Run& run, const JobRecord& job);

  PlanCatalog& catalog_;
  History& history_;
  bool is_isolated_;

  absl::flat_hash_map<store::RunKey, Predecessors> outcomes_;

  // The key is the consumer's job and the producer's.
  absl::flat_hash_map<std::pair<const JobRecord*, const JobRecord*>, bool> loops_;
};

}  // namespace pwc::scheduler
