// The job store is the one place where the processes that run a project's jobs meet.

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/store/attempt_log.h"
#include "runtime/store/audit_log.h"
#include "runtime/store/lease.h"
#include "runtime/store/projects.h"
#include "runtime/store/provisions.h"
#include "runtime/store/record.h"
#include "runtime/store/removals.h"

namespace pwc::store {

// The message names the store and says what to do. Any call of a store may throw this.
class StoreError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The store is out of reach or locked, so the same call may succeed later. A commit that throws
// this may have taken effect.
class StoreUnavailable : public StoreError {
 public:
  using StoreError::StoreError;
};

// The store was deleted, replaced or restored while it was open, so no later call will succeed.
class StoreLost : public StoreError {
 public:
  using StoreError::StoreError;
};

using RunCounts = std::array<std::int64_t, state_names.size()>;

struct RunState {
  time::Day date = 0;

  // This is the place of the run's job in `Store::jobs`.
  std::size_t job = 0;

  State state = State::Waiting;
};

class Outbox;
class Runtimes;
class Timings;

// Whatever writes does so inside a Transaction.
class Store {
 public:
  enum class Access : std::uint8_t { Read, Write };

  virtual ~Store() = default;

  // A reader sees one state throughout, and a writer has the store to itself.
  virtual void begin(Access access) = 0;

  // A write transaction begins, unless that means waiting for another writer.
  virtual bool try_begin() = 0;

  // What is committed survives the death of the process, and after `sync` also that of the host.
  virtual void commit() = 0;
  virtual void rollback() noexcept = 0;
  virtual void sync() = 0;

  // A long task calls this between its transactions, so that waiting writers have their turns.
  virtual void give_way() = 0;

  // A plan file is kept once, and for as long as a job or a project refers to it.
  virtual PlanId keep_plan(std::string_view file) = 0;
  virtual std::optional<PlanId> find_plan(std::string_view file) = 0;
  virtual std::optional<std::string> plan_file(PlanId plan) = 0;

  // The first replaces all that there are. The second adds or replaces by name, and comes after it.
  virtual void set_projects(std::span<const ProjectRecord> projects) = 0;
  virtual void put_jobs(std::span<const JobRecord> jobs) = 0;

  virtual std::vector<ProjectRecord> projects() = 0;

  // A job keeps its place in the list, since new ones come last and none is ever removed.
  virtual std::vector<JobRecord> jobs() = 0;

  // The edition grows with each change to what runs mean that `changes` does not show: by
  // `put_jobs`, `remove`, `prune` and a provision.
  virtual std::int64_t edition() = 0;

  // Records that have no row are added, and the others are replaced. Their jobs are in the store.
  virtual void put(std::span<const Record> records) = 0;

  // The run's steps go with it. A pruned run, which has no row, then counts as deleted.
  virtual void remove(const Record& record) = 0;

  // Nothing changes, and the result is false, unless the run still has the state and attempt of
  // `from`.
  virtual bool update(RowId row, const Progress& from, const Progress& to) = 0;

  virtual std::optional<Record> find(const RunKey& key) = 0;

  // The records come in the order of the keys, which may repeat.
  virtual std::vector<std::optional<Record>> find_all(std::span<const RunKey> keys) = 0;

  // If several runs have this id, the latest is found.
  virtual std::optional<Record> find(std::string_view id, time::DateRange dates) = 0;

  // The runs have this name in their keys, and come by slot. Only that range of the keys is read.
  virtual std::vector<Record> find_between(std::string_view name, time::Instant first_slot,
                                           time::Instant last_slot) = 0;

  // The runs come by date, then in the order of registration.
  virtual void for_each(time::DateRange dates, const std::function<void(const Record&)>& visit) = 0;

  // These are the next few runs of a date, in the order of registration. No others are read.
  virtual std::vector<Record> runs_after(time::Day date, RowId row, std::int64_t limit) = 0;

  // This is several times quicker than `for_each`. The dates come in order.
  virtual void for_each_state(time::DateRange dates,
                              const std::function<void(const RunState&)>& visit) = 0;

  // Only dates with a run count: the first from this one on, and the last of all or of one project.
  virtual std::optional<time::Day> next_date(time::Day from) = 0;
  virtual std::optional<time::Day> last_date() = 0;

  // The search ends at `from`, since it passes over the later runs of all other projects.
  virtual std::optional<time::Day> last_date(ProjectId project, time::Day from) = 0;

  // These take no longer for a long history.
  virtual std::vector<Record> waiting() = 0;
  virtual std::vector<Record> running() = 0;
  virtual std::vector<Record> failures() = 0;

  // These are the waiting runs that have an owner.
  virtual std::vector<Record> reserved() = 0;

  // These are the runs that may yet be late: waiting, running, failed, suspended or timed out.
  virtual std::vector<Record> unfinished(time::Day first_date) = 0;

  // These are those of them that are running, are of a date or later, or were entered or have ended
  // since a time. The limit cuts off what has not started, from the farthest date inwards.
  virtual std::vector<Record> lately_unfinished(time::Day first_date, Time since,
                                                std::int64_t limit) = 0;

  // A project's runs are counted by state. Successes count only from a date on, so that this takes
  // no longer for a long history.
  virtual RunCounts count_runs(ProjectId project, time::Day first_date_of_successes) = 0;

  // A plan is in use if it defines a job which has not left and has a run that has not succeeded.
  virtual std::vector<PlanId> plans_in_use() = 0;

  // `changes` gives what others have written since it, or `watch`, was last called. Both throw
  // StoreLost if the store has gone back to an earlier state since then.
  virtual void watch() = 0;
  virtual std::vector<Record> changes() = 0;

  // The revision grows with each transaction that writes runs. The runs that are given were written
  // after it, by whichever process.
  virtual std::int64_t last_revision() = 0;
  virtual std::vector<Record> changed_since(std::int64_t revision) = 0;

  // A saved step replaces the run's step of that path. `steps` gives them in the order of saving.
  virtual void save_step(RowId row, const StepRecord& step) = 0;
  virtual std::vector<StepRecord> steps(RowId row) = 0;

  // A project's successes of one date are removed, and so are all runs of jobs that have left it
  // but for those that are running. The result is their number.
  virtual std::int64_t prune(ProjectId project, time::Day date) = 0;

  // The days are those of `Removals::day_of`. The second call gives the last that has any removals.
  virtual Removals removals(time::Day day) = 0;
  virtual std::optional<time::Day> last_removal_day() = 0;

  // Format 1 kept no removals, but only the date before which it had pruned.
  virtual std::optional<time::Day> pruned_before() = 0;

  // These parts share the store's transactions.
  virtual AttemptLog& attempt_log() = 0;
  virtual AuditLog& audit_log() = 0;
  virtual Outbox& outbox() = 0;
  virtual Provisions& provisions() = 0;
  virtual Runtimes& runtimes() = 0;
  virtual Timings& timings() = 0;

  // Others see this process as alive until it ends or its lease does. An owner that has been taken
  // for dead starts nothing more: after a lost lease, the process is a new owner.
  virtual Owner self() = 0;
  virtual bool is_alive(Owner owner) = 0;

  // A store that is shared between hosts has leases. It calls the listener, from any thread,
  // whenever this process takes or renews one, and is done with the listener that this replaces.
  virtual bool has_leases() const = 0;
  virtual void on_lease(LeaseListener listener) = 0;

  // An owner renewed its lease this long ago, by the database's clock.
  virtual std::optional<Duration> lease_age(Owner /*owner*/) { return std::nullopt; }
};

// A transaction rolls back unless it is committed.
class Transaction {
 public:
  explicit Transaction(Store& store, Store::Access access = Store::Access::Write) : store_(store) {
    store_.begin(access);
  }

  // With this tag, the transaction takes over from `Store::try_begin`.
  struct Begun {};

  Transaction(Store& store, Begun /*tag*/) : store_(store) {}

  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  ~Transaction() {
    if (!is_committed_) {
      store_.rollback();
    }
  }

  void commit() {
    store_.commit();
    is_committed_ = true;
  }

 private:
  Store& store_;
  bool is_committed_ = false;
};

// A run's next attempt would go on from these steps. None of them is from before a fresh start.
std::vector<StepRecord> current_steps(Store& store, const Record& run);

// The record is returned as it now is, unless that attempt is over.
std::optional<Record> still_running(Store& store, const Record& attempt);

// An older store is migrated when it is opened, and a newer one is refused untouched.
constexpr std::int64_t store_format_version = 2;
std::string describe_newer_format(std::int64_t version);

// A writer waits this long for another.
constexpr int lock_wait_seconds = 15;
std::string describe_lock_timeout();

// The range is wide enough for any run.
constexpr time::DateRange all_dates{-4'000'000, 4'000'000};

}  // namespace pwc::store
