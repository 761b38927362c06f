// Where ticking begins, for a project and for a job that joins it later. Another scheduler may have
// done the runs before that, so they must not be repeated.

#pragma once

#include <optional>
#include <string>
#include <variant>

#include <absl/container/flat_hash_map.h>

#include "runtime/plan/plan.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// The first date to run, or the time from which runs that fall due are run.
using Since = std::variant<plan::Day, store::Time>;

// Whether the run fell due before ticking began, or before its job joined in.
bool is_before_since(const store::JobRecord& job, const plan::Plan& plan, const plan::Run& run);
bool is_before_joining(const store::JobRecord& job, const plan::Plan& plan, const plan::Run& run);

// The runs that one tick takes into account, be they due or not.
class TickRange {
 public:
  // Within a transaction that writes, in which the store has kept the plan as `kept`.
  TickRange(const plan::Plan& plan, store::Store& store, store::PlanId kept, store::Time now,
            const std::optional<Since>& since);

  // Up to today.
  plan::DateRange dates() const { return dates_; }

  bool contains(const plan::Run& run) const;

  // Records this tick. The next one goes on at this date.
  void finish(plan::Day next);

 private:
  store::TickPosition begin(const std::optional<Since>& since) const;
  store::Time start_of_new_jobs(const std::optional<Since>& since) const;

  const plan::Plan& plan_;
  store::Store& store_;
  store::PlanId kept_;
  store::Time now_;

  store::TickPosition position_;
  plan::DateRange dates_;

  // The `joined` of the jobs that join with this tick, if any do.
  std::optional<store::Time> joined_now_;

  // Only those that begin within a date.
  absl::flat_hash_map<std::string, store::JobRecord> jobs_;
};

// The date that it was one lag ago, and the date that it is.
plan::DateRange open_dates(const plan::Plan& plan, store::Time now);

}  // namespace pwc::scheduler
