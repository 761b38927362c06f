// A store keeps these records of a run.

#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/time/civil.h"

namespace pwc::store {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;

constexpr Time to_time(time::Instant instant) {
  return Time(std::chrono::seconds(instant));
}

constexpr time::Instant to_instant(Time time) {
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}

// Stores hold these values: add to the end.
enum class State : std::uint8_t {
  Waiting,
  Running,
  Succeeded,
  Failed,
  Suspended,
  TimedOut,
  Skipped,
  Discarded
};

constexpr std::array<std::string_view, 8> state_names{
    "waiting", "running", "succeeded", "failed", "suspended", "timedout", "skipped", "discarded"};

constexpr std::string_view name_of(State state) {
  return state_names[static_cast<std::size_t>(state)];
}

std::optional<State> parse_state(std::string_view name);

constexpr bool is_failure(State state) {
  return state == State::Failed || state == State::TimedOut;
}

// Each run has a number in its store.
enum class RowId : std::int64_t { None = 0 };

// An owner is a process that runs jobs.
enum class Owner : std::int64_t { Nobody = 0 };

// The key makes a run the same run under a later plan. For a PBC run it is the midnight of its
// date, taken as UTC, and its id, which outlast a change of the hour. For a coordinator action it
// is the nominal time and the job's name, which outlast a renumbering.
struct RunKey {
  time::Instant slot = 0;
  std::string name;

  bool operator==(const RunKey&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const RunKey& key) {
    return Hash::combine(std::move(hash), key.slot, key.name);
  }
};

// Progress is the part of a record that changes.
struct Progress {
  State state = State::Waiting;

  // An operator asked for this run, so LAST_ONLY, NONE, `skip` and `suspend` leave it be.
  bool is_requested = false;

  // These count how often the run has been started, and how many of its retries are used up.
  std::int32_t attempt = 0;
  std::int32_t failures = 0;

  // The owner is whoever runs it now. That of a waiting run keeps it a place in its pools.
  Owner owner = Owner::Nobody;

  // A coordinator action is created when it gets past its throttle.
  std::optional<Time> created;

  std::optional<Time> retry_at;

  // Both times are the last attempt's.
  std::optional<Time> started;
  std::optional<Time> finished;

  // The note says why the run is in this state, and the command is the one that failed.
  std::string note;
  std::string command;

  // This attempt began the workflow, unless it is 0. Later ones go on from the steps recorded
  // since.
  std::int32_t first_attempt = 0;

  // The last attempt ran on this host. Its files are in the folder, or else beside the store.
  std::string host;
  std::string folder;

  // A priority here takes the place of the plan's.
  std::optional<std::int64_t> priority;

  // It was registered again while it ran: the attempt's result is dropped for this state.
  std::optional<State> next_state;

  // A tick started the last attempt, so that takes a slot of the ticks that overlap with it.
  bool is_from_tick = false;

  // The run was registered, or last set back, at this time. Format 1 did not record it.
  std::optional<Time> entered;

  // An operator has asked for the attempt to be stopped, and the note says who. The run then fails,
  // and keeps the flag until it is set back.
  bool is_stopping = false;

  // It was entered as part of a backfill, so it gives way to today's runs.
  bool gives_way = false;

  // Its outside data was first seen to be there at this time, which is among its job's timings.
  std::optional<Time> arrived;

  // An operator gave the run its state, with `mark` or `register --state`.
  bool is_marked = false;

  // A runtime that looked for a waiting run's data wrote the note at this time.
  std::optional<Time> noted;

  bool was_stopped() const { return is_stopping && state == State::Failed; }

  bool is_set_by_hand() const { return is_marked || was_stopped(); }

  bool operator==(const Progress&) const = default;
};

struct Record {
  RowId row = RowId::None;
  RunKey key;
  std::string id;
  std::string job;
  time::Day date = 0;
  Progress progress;

  bool operator==(const Record&) const = default;
};

// A step of a run's workflow has a record of what it last did.
struct StepRecord {
  // The path has the names of the sub-workflows that the step is in, then its own, joined by `/`.
  std::string path;

  // A step is only ever Waiting, Running, Succeeded or Failed.
  State state = State::Running;

  // The record is from this attempt of the run, and the step has failed so many times.
  std::int32_t attempt = 0;
  std::int32_t failures = 0;

  std::optional<Time> started;
  std::optional<Time> finished;

  // A failure leaves Oozie's error code, the message and the command.
  std::string code;
  std::string note;
  std::string command;

  // Later steps may read the data, such as captured output. It may hold any bytes.
  std::string data;
};

// One command enters or sets back all of its runs alike. The members are those of a Progress.
struct Entry {
  Time time;
  bool gives_way = false;
};

// The run gets a fresh start, with all of its retries.
Progress restarted(const Progress& progress, Entry entry);

}  // namespace pwc::store
