// A registrar enters runs into a store. Each call is all or nothing, up to `max_runs_a_turn`. More
// runs are entered some dates at a time, so that others can write in between.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/scheduler/deployment.h"
#include "runtime/scheduler/notice.h"
#include "runtime/scheduler/plan_catalog.h"
#include "runtime/scheduler/services.h"
#include "runtime/scheduler/tick_range.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// One process holds all of its runs in memory.
constexpr std::size_t max_runs_at_once = 2'000'000;

constexpr std::size_t max_runs_a_turn = 100'000;

// This gives those of `plan::runs_on` that are wanted. It throws Refusal as soon as they are too
// many.
std::vector<plan::Run> list_runs(const plan::Plan& plan, time::DateRange dates,
                                 const std::function<bool(const plan::Run&)>& is_wanted = {});

// An operator has asked for these runs of a plan. They come by date.
struct ChosenRuns {
  std::vector<plan::Run> runs;

  // The dates that they were chosen from begin here.
  time::Day first_date = 0;

  // If a filter chose the runs, these are their jobs. The others keep their definitions.
  std::optional<JobNames> jobs;
};

// This is how they are entered at that time.
store::Entry entry_of(const plan::Plan& plan, const ChosenRuns& choice, Time now);

// An operator asks these things of a registration.
struct RegistrationOptions {
  // The choice decides what becomes of a run that the store has already.
  enum class Known : std::uint8_t {
    Keep,     // it keeps its state
    Require,  // the same, and a run that is new is an error
    Reset     // it starts afresh
  };

  Known known = Known::Keep;

  // These take the place of the plan's. The state is for the runs that are new or reset.
  std::optional<State> state;
  std::optional<std::int64_t> priority;

  // All that depends on the runs is set back to waiting too.
  bool restarts_downstream = false;

  // The audit log gets this record, with the runs that these options have changed.
  std::optional<store::AuditRecord> audit;
};

// These are the rules of a registration. The first two throw Refusal.
void require_known(const Record& planned, const std::optional<Record>& known);
void require_own(const JobTable& job_table, const Record& planned, const Record& known);
Record registered(Record planned, const std::optional<Record>& known,
                  const RegistrationOptions& options, store::Entry entry);
Record set_back_downstream(Record known, store::Entry entry);

struct TickOptions {
  Time now;
  std::optional<Since> since;

  // The operator vouches for the clock, however far it is from the last tick.
  bool trusts_clock = false;

  // A process that has ticked this plan before names the project that it found. If another plan has
  // been deployed since, that is ticked instead, so that the deploy is not undone.
  std::optional<store::ProjectId> continues;
};

struct Registration {
  store::ProjectId project{};

  // So many runs are new, and so many were registered already.
  std::size_t added = 0;
  std::size_t known = 0;

  // So many of the new ones had succeeded and been pruned.
  std::size_t pruned = 0;

  std::size_t restarted_downstream = 0;
  std::vector<Notice> notices;

  // This is the store's table as the registration has left it.
  JobTable job_table;
};

// It serves for one call.
class Registrar {
 public:
  Registrar(const PlanVersion& version, store::Store& store,
            std::size_t runs_a_turn = max_runs_a_turn)
      : version_(version), catalog_(version.plan), store_(store), runs_a_turn_(runs_a_turn) {}

  Registration enter(const ChosenRuns& choice, const RegistrationOptions& options, Time now);

  // Known runs keep their states, but those that failed or timed out get a fresh start. If one of
  // the runs is recorded as running, this continues that work instead, and its failures stand.
  Registration enter_or_restart(const ChosenRuns& choice, Time now);

  // A run is entered if it has fallen due since the project's last tick.
  Registration enter_due(const TickOptions& options);

 private:
  // The function gets a run as it is planned and as it is known, if it is. It gives new progress
  // for the run, or nothing.
  using Amend =
      std::function<std::optional<Progress>(const Record& planned, const std::optional<Record>&)>;

  using Visit = std::function<void(Record planned, const std::optional<Record>& known)>;

  void enter_in_turns(const ChosenRuns& choice, DeployedBy deployed_by, const Amend& amend,
                      const std::function<void()>& conclude);
  void end_turn(store::Transaction& transaction);
  bool register_batch(const TickOptions& options, bool is_first);
  bool enter_some_due(const TickOptions& options, bool is_first);
  void check_clock(store::ProjectId id, const TickOptions& options);
  void save(const Deployment& deployment);
  Registration finish();

  void for_each(std::span<const plan::Run> runs, const Visit& visit);
  void put(std::span<const plan::Run> runs, const Amend& amend = {});
  void restart_downstream(std::span<const plan::Run> runs);

  const PlanVersion& version_;
  PlanCatalog catalog_;
  store::Store& store_;
  std::size_t runs_a_turn_;

  store::Entry entry_;

  // It has the runs that were changed by hand in this turn.
  std::optional<store::AuditRecord> audit_;

  JobTable job_table_;
  Registration registration_;
};

// The result is when the next run falls due, or else a time at which to ask again.
Time next_due_time(const plan::Plan& plan, Time now);

}  // namespace pwc::scheduler
