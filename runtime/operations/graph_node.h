// The graph around a run or a job is made of these.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/operations/reasons.h"

namespace pwc::operations {

enum class Side : std::uint8_t { Upstream, Downstream };

// A standing is a run's state, or the like for what has none. The most worrying comes first.
enum class Standing : std::uint8_t {
  Failed,
  TimedOut,
  Missing,       // data that a run was last seen to lack, or that nothing makes
  Unregistered,  // and a run waits for it
  Suspended,
  Paused,
  Discarded,
  Skipped,
  Running,
  Waiting,
  Outside,  // data of which the store does not say whether it is there
  Succeeded,
  Provided,
  Assumed,  // not registered, and nobody waits for it
  Planned   // not registered, and no registered run is known to need it
};

constexpr std::array<std::string_view, 15> standing_names{
    "failed",  "timedout",  "missing",  "unregistered", "suspended",
    "paused",  "discarded", "skipped",  "running",      "waiting",
    "outside", "succeeded", "provided", "assumed",      "planned"};

constexpr std::string_view name_of(Standing standing) {
  return standing_names[static_cast<std::size_t>(standing)];
}

// This says where a product that no run makes is to come from.
enum class DataSource : std::uint8_t { LookedFor, Picked, Awaited, External, Nowhere };

struct GraphNode {
  enum class Kind : std::uint8_t { Run, Job, Data };

  Kind kind = Kind::Run;

  // It is a run's id, or the name of a job or a product.
  std::string name;

  // The runs of one job are a family, and so are the products that one need asks for.
  std::string family;

  Standing standing = Standing::Planned;

  // It has missed a deadline, and has still not succeeded.
  bool is_late = false;

  // A run that is not registered has no row. A job has the run whose standing it is given.
  std::optional<store::Record> run;

  std::optional<ExemptRun> exemption;
  std::optional<DataSource> source;

  // Something that is wrong with it may need an operator.
  bool is_worrying() const { return standing < Standing::Running || is_late; }

  // The node with the lesser rank is the more worrying.
  std::pair<bool, Standing> rank() const { return {!is_worrying(), standing}; }
};

}  // namespace pwc::operations
