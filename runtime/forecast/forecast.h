// A forecast plays the real scheduler on a virtual clock, from a store's present state. Each job
// takes as long as it has lately, and outside data comes when it usually does.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/store/store.h"
#include "runtime/time/zone.h"

namespace pwc::forecast {

using store::Duration;
using store::Time;

// An index points into `Forecast::runs`.
using RunIndex = std::size_t;

// This is the last thing that a run waits for before it starts. One that never starts waits for it
// for ever.
struct Wait {
  enum class Kind : std::uint8_t {
    Nothing,       // it has started, or can start at once
    DueTime,       // the time at which it is due, or that of its next attempt
    Producer,      // the other run, which makes a product that it needs
    Data,          // the named data or awaited product from outside
    Slot,          // the slot that the other run frees
    Pool,          // the place in the named pool that the other run frees
    Coordinator,   // its coordinator's concurrency or throttle, which the other run takes up
    Worker,        // a worker with its node, or on its host
    Resumption,    // an operator, since its job is paused
    Registration,  // the named run, which nothing is going to register
    Product        // the named product, which nothing makes
  };

  Kind kind = Kind::Nothing;
  std::string name;
  std::optional<RunIndex> run;
};

struct ExpectedRun {
  enum class Outlook : std::uint8_t {
    Ended,     // it is not going to run: it has succeeded, or has been skipped or discarded
    Expected,  // it is expected to succeed at `finish`
    Untimed,   // it is expected to start, but nothing says how long its job takes
    Stuck      // it does not succeed unless somebody acts, or data comes that is not expected
  };

  store::RunKey key;
  std::string id;
  std::string job;
  time::Day date = 0;
  store::ProjectId project{};

  // A run that is not registered yet has no state.
  std::optional<store::State> state;

  Outlook outlook = Outlook::Stuck;
  Time due;

  // These are on record for what has happened, and expected for what has not.
  std::optional<Time> start;
  std::optional<Time> finish;

  // It cannot succeed before this time, even if each untimed job takes no time at all.
  std::optional<Time> earliest_finish;

  // The run must have succeeded by then, as `plan::end_deadline` says.
  std::optional<Time> deadline;

  Wait wait;

  // It runs for longer than it ever has, or its data is later than it has ever been.
  bool is_overdue = false;

  // It is expected to wait too long, and to time out.
  bool gives_up = false;

  // A stuck run is held up by this one, which may be itself.
  std::optional<RunIndex> cause;

  // Its times rest on this run, which may be itself. Nothing says how long that one takes, or when
  // its data comes.
  std::optional<RunIndex> rests_on;

  // The answer is empty if it turns on a time that is not known.
  std::optional<bool> is_late;
};

struct Request {
  Time now;

  // Without dates, the forecast covers what is unfinished and what falls due within the horizon.
  // With them, it also covers the runs of those dates that have ended.
  std::optional<time::DateRange> dates;
  Duration horizon = std::chrono::hours(24);

  // So many runs run at once, in place of the slots of the runtimes that serve the store.
  std::optional<std::size_t> slots;
};

struct Forecast {
  // Besides the runs that were asked for, these are all that those wait for or compete with.
  std::vector<ExpectedRun> runs;

  // It is false if no job of the store has ever been timed.
  bool has_history = false;

  // So many runs were let run at once. It is empty if the store knows of no runtime.
  std::optional<std::size_t> slots;

  // The path leads from the run back through what each last waits for.
  std::vector<RunIndex> critical_path(RunIndex run) const;
};

// This only reads the store, in one transaction of its own. It covers all projects.
Forecast predict(store::Store& store, const Request& request);

}  // namespace pwc::forecast
