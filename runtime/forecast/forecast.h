// A forecast plays the real scheduler on a virtual clock, from a store's present state. Each job
// takes as long as it has lately, and outside data comes when it usually does.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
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

// A run waits for this before it starts. One that never starts waits for it for ever.
struct Wait {
  enum class Kind : std::uint8_t {
    Nothing,       // it has started, or can start at once
    DueTime,       // the time at which it is due
    Retry,         // the time of its next attempt
    Producer,      // the other run, which makes the named product
    Data,          // the named data or awaited product from outside
    Slot,          // a free slot
    Pool,          // a place in the named pool
    Coordinator,   // its coordinator's concurrency or throttle
    Worker,        // a worker with its node, or on its host
    Resumption,    // an operator, since its job is paused
    Registration,  // an operator, since nothing is going to register it
    Product        // the named product, which nothing makes
  };

  Kind kind = Kind::Nothing;
  std::string name;

  // This is the producer that it waits for last, also if it then stands in a queue.
  std::optional<RunIndex> run;
};

// A run that is ready may stand in a queue: for a slot, a pool or its coordinator.
struct Queueing {
  Time since;

  // It has waited for this until then.
  Wait before;
};

// A doubt is what the timings leave open about a run. Each outweighs those before it, and a
// forecast takes none of them to cost any time.
enum class Doubt : std::uint8_t {
  None,
  Arrival,     // when its data usually comes
  Duration,    // how long its job takes
  MissingData  // when data will come that is known to be missing
};

struct ExpectedRun {
  enum class Outlook : std::uint8_t {
    Ended,     // it has succeeded, or is skipped or discarded
    Expected,  // it is expected to succeed at `finish`
    Untimed,   // nothing says how long its job takes, or when data that it lacks will come
    Stuck      // it does not succeed unless somebody acts
  };

  store::RunKey key;
  std::string id;
  std::string job;
  time::Day date = 0;
  store::ProjectId project{};

  // The other runs are here since those that were asked for wait for them, or compete with them.
  bool is_asked_for = false;

  // A run that is not registered yet has no state.
  std::optional<store::State> state;

  // The forecast leaves it in this state. The note says why, or else what data it lacks now.
  store::State last_state = store::State::Waiting;
  std::string note;

  Outlook outlook = Outlook::Stuck;
  Time due;

  // These are on record for what has happened, and expected for what has not.
  std::optional<Time> start;
  std::optional<Time> finish;

  // It would succeed at this time if all that is not known took no time.
  std::optional<Time> earliest_finish;

  // The run must have succeeded by then, as `plan::end_deadline` says.
  std::optional<Time> deadline;

  // This is the last thing that it waits for.
  Wait wait;
  std::optional<Queueing> queueing;

  // It runs for longer than it lately has, or its data is later than it has lately been.
  bool is_overdue = false;

  // It is running, but its runtime has died, or it has been registered again.
  bool is_repeated = false;

  // It is expected to wait too long, and to time out.
  bool gives_up = false;

  // A stuck run is held up by this one, which may be itself.
  std::optional<RunIndex> cause;

  // Its critical path begins with this run, which may be itself.
  RunIndex origin = 0;

  // The doubt is about this run alone. Of it and all that it waits for, the weightiest doubt is
  // about the run that its times rest on.
  Doubt doubt = Doubt::None;
  std::optional<RunIndex> rests_on;

  // The answer is empty if it turns on an untimed run.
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

  // A project that nothing is known to serve is taken to get this many.
  std::size_t default_slots = 2;

  // The waiting runs of a backfill may be very many, and hardly delay today's, to which they give
  // way. With this flag they are played only where another run needs them.
  bool leaves_out_backfills = false;

  // It is refused if more runs are yet to be registered, by default more than any runtime takes on.
  std::optional<std::size_t> max_coming_runs;
};

struct Forecast {
  std::vector<ExpectedRun> runs;

  // It is false if no job of the store has ever been timed.
  bool has_history = false;

  // So many runs are let run at once, in all.
  std::size_t slots = 0;

  // These have runs to do, but no tick or worker is known to serve them.
  std::vector<store::ProjectRecord> unserved_projects;

  // The runs that are due are taken to last this many times as long as usual.
  double pace = 1;

  std::map<store::ProjectId, time::Zone> zones;

  // The path leads from the run back through the producer that each waits for last. It has at most
  // so many runs.
  std::vector<RunIndex> critical_path(RunIndex run, std::size_t most = SIZE_MAX) const;
};

// This only reads the store, in one transaction of its own. It covers all projects, and throws
// scheduler::Refusal if they have too many runs to register.
Forecast predict(store::Store& store, const Request& request);

}  // namespace pwc::forecast
