// What a store means, as docs/runtime.md and docs/projects.md say it, for one project of daily
// jobs. It shares no code with the scheduler, and works everything out afresh when it is asked.

#pragma once

#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "runtime/store/record.h"

namespace pwc::scheduler::testing {

using store::State;
using store::Time;
using time::Day;

// The real thing has done what the model says it must not.
class Violation : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

void require(bool holds, const std::string& otherwise);

// A job makes one table, for the date of its run.
struct JobSource {
  std::string name;

  // Each is a table, and how many days back.
  std::vector<std::pair<int, int>> needs;

  // After the start of a run's date. Without it, a run is due when its date is over.
  std::optional<std::chrono::hours> start_after;

  bool is_suspended = false;
};

struct Sources {
  // It rises with each edit.
  int version = 0;

  std::map<int, JobSource> jobs_by_table;

  // Unless this is 0, the jobs of the odd tables are in a pool of this size.
  int pool_size = 0;
};

// A job's name and a date.
using RunName = std::pair<std::string, Day>;

std::string id_of(const RunName& run);

class Model {
 public:
  enum class Driver : std::uint8_t { Run, Tick, Worker };

  struct Run {
    State state = State::Waiting;
    bool is_requested = false;
    std::optional<Time> started;
  };

  const std::map<RunName, Run>& runs() const { return runs_; }

  Run& at(const RunName& name) { return runs_.at(name); }

  const std::optional<Time>& last_tick() const { return last_tick_; }

  bool has_left(const std::string& job) const { return jobs_.at(job).has_left; }

  bool is_ticked(const std::string& job) const { return jobs_.at(job).is_ticked; }

  int version_of(const std::string& job) const { return jobs_.at(job).sources.version; }

  // `run` and `register`, of one job or of all. Gives the runs.
  std::set<RunName> enter(const Sources& sources, time::DateRange dates,
                          const std::optional<std::string>& only);

  void tick(const Sources& sources, Time now);

  // `tick --trust-clock`, before it ticks.
  void rewind(Time now);

  bool is_paused(const std::string& job) const { return jobs_.at(job).is_paused; }

  void set_paused(const std::string& job, bool is_paused) { jobs_.at(job).is_paused = is_paused; }

  // The pool of its own sources has no place for it, whoever has reserved what.
  bool is_kept_out(const RunName& name) const;

  bool is_in_pool(const RunName& name) const;

  void set_state(const RunName& name, State state);
  void remove(const RunName& name);
  void prune(Day date);

  // Whether its source holds it, be that recorded yet or not.
  bool is_held(const RunName& name) const;

  // Nothing if it must start.
  std::optional<std::string> reason_to_wait(const RunName& name, Driver driver, Time now) const;

 private:
  struct Job {
    Sources sources;
    int table = 0;
    bool has_left = false;
    bool is_paused = false;

    // One of these is set once it has begun.
    std::optional<Day> first_date;
    std::optional<Time> begins_after;

    bool is_ticked = false;
    std::optional<Time> joined;

    const JobSource& source() const { return sources.jobs_by_table.at(table); }
  };

  void define(const Sources& sources, const std::optional<std::string>& only);
  void add(const RunName& name);

  // Nothing for a run that was never registered.
  std::optional<bool> has_succeeded(const RunName& name) const;
  bool is_met(const RunName& consumer, int table, Day date) const;
  bool is_before_its_job(const RunName& producer, const RunName& consumer) const;
  Time due_time(const RunName& name) const;

  std::map<std::string, Job> jobs_;
  std::map<RunName, Run> runs_;

  // For each run that was taken out of the store, whether it was pruned as a success.
  std::map<RunName, bool> removed_;

  std::optional<int> deployed_version_;
  std::optional<Day> first_date_;
  std::optional<Day> first_ticked_date_;
  std::optional<Time> last_tick_;
};

Day date_at(Time time);

}  // namespace pwc::scheduler::testing
