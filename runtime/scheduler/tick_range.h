// Ticking has a beginning, for a project and for a job that joins it later. Another scheduler may
// have done the runs before that, so they must not be repeated.

#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/scheduler/deployment.h"
#include "runtime/scheduler/history.h"

namespace pwc::scheduler {

// The value is the first date to run, or the time from which runs that fall due are run.
using Since = std::variant<time::Day, store::Time>;

bool is_before(const store::Beginning& beginning, const plan::Plan& plan, const plan::Run& run);

// A run is left out if it fell due before ticking began, or before its job joined in.
bool is_left_out(const JobTable& job_table, const JobRecord& job, const plan::Plan& plan,
                 const plan::Run& run);

// The range holds the runs that one tick takes into account, be they due or not.
class TickRange {
 public:
  // This lets the jobs of the deployment join in, in the job table that it has changed.
  TickRange(const plan::Plan& plan, Deployment& deployment, JobTable& job_table, store::Time now,
            const std::optional<Since>& since);

  // The backlog reaches from where the project's ticking goes on, up to today.
  time::DateRange backlog() const { return {position_.next, dates_.last}; }

  // The result has the runs to register, and the project's position moves past them. Once there are
  // `enough`, the range stops at the end of a date, and is then not caught up.
  std::vector<plan::Run> take_due_runs(History& history, std::size_t enough);

  bool is_caught_up() const { return is_caught_up_; }

 private:
  store::TickPosition begin(const std::optional<Since>& since) const;
  std::optional<store::Time> start_of_new_jobs(const std::optional<Since>& since) const;
  void join(const Deployment& deployment, std::optional<store::Time> joined, bool is_afresh);
  bool contains(const plan::Run& run, History& history) const;
  void leave_out_moved_actions(std::vector<plan::Run>& runs, History& history) const;
  void save_position();

  const plan::Plan& plan_;
  JobTable& job_table_;
  store::ProjectId project_;
  store::Time now_;

  store::TickPosition position_;
  time::DateRange dates_;
  bool is_caught_up_ = false;

  // These jobs join with this tick, after a time.
  JobNames newcomers_;
};

// No date before the result has a run which falls due at this time or later.
time::Day earliest_date_due_after(const plan::Plan& plan, store::Time time);

// The range goes from the date that it was one lag ago to the date that it is.
time::DateRange open_dates(const plan::Plan& plan, store::Time now);

}  // namespace pwc::scheduler
