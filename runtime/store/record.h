// What a store knows about a run.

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

// A run's number in its store.
enum class RowId : std::int64_t { None = 0 };

// A process that runs jobs.
enum class Owner : std::int64_t { Nobody = 0 };

// What makes a run the same run under a later plan. For a PBC run it is the midnight of its date,
// taken as UTC, and its id, which outlast a change of the hour. For a coordinator action it is the
// nominal time and the job's name, which outlast a renumbering.
struct RunKey {
  time::Instant slot = 0;
  std::string name;

  bool operator==(const RunKey&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const RunKey& key) {
    return Hash::combine(std::move(hash), key.slot, key.name);
  }
};

// The part of a record that changes.
struct Progress {
  State state = State::Waiting;

  // An operator asked for this run, so LAST_ONLY, NONE, `skip` and `suspend` leave it be.
  bool is_requested = false;

  // How often it has been started, and how many of its retries are used up.
  std::int32_t attempt = 0;
  std::int32_t failures = 0;

  // Who runs it now.
  Owner owner = Owner::Nobody;

  // When a coordinator action got past its throttle.
  std::optional<Time> created;

  std::optional<Time> retry_at;

  // Of the last attempt.
  std::optional<Time> started;
  std::optional<Time> finished;

  // Why it is in this state, and the command that failed.
  std::string note;
  std::string command;

  // The attempt that began its workflow, or 0. Later attempts go on from the steps recorded since.
  std::int32_t first_attempt = 0;

  // Where the last attempt ran, and the folder of its files unless they are beside the store.
  std::string host;
  std::string folder;

  // In place of the plan's.
  std::optional<std::int64_t> priority;

  // It was registered again while it ran: the attempt's result is dropped for this state.
  std::optional<State> next_state;

  // A tick started the last attempt, so that takes a slot of the ticks that overlap with it.
  bool is_from_tick = false;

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

// What a step of a run's workflow last did.
struct StepRecord {
  // The names of the sub-workflows that it is in, then its own, joined by `/`.
  std::string path;

  // Waiting, Running, Succeeded or Failed.
  State state = State::Running;

  // The run's attempt that this is from, and how often the step has failed.
  std::int32_t attempt = 0;
  std::int32_t failures = 0;

  std::optional<Time> started;
  std::optional<Time> finished;

  // Of a failure: Oozie's error code, the message and the command.
  std::string code;
  std::string note;
  std::string command;

  // What later steps may read, such as captured output. Any bytes.
  std::string data;
};

// A fresh start, with all of its retries.
Progress restarted(const Progress& progress);

}  // namespace pwc::store
