// The ticks and workers that serve a store leave a record each. Forecasts take their slots from
// these, and metrics tell by them that a worker has died.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/store/projects.h"

namespace pwc::store {

// A node is a named set of threads, as in Patriot.
struct WorkerNode {
  std::string name;
  std::size_t threads = 1;

  // A node of the type `own` takes only the runs that name it in `exec_node`.
  bool takes_any = true;

  bool operator==(const WorkerNode&) const = default;
};

struct RuntimeRecord {
  // Stores hold these values: add to the end.
  enum class Kind : std::uint8_t { Tick, Worker };

  // A record counts for this long after it was last seen.
  static constexpr Duration lifetime = std::chrono::hours(25);

  Kind kind = Kind::Tick;
  std::string host;

  // A worker's name is its number on its host. Ticks that share their slots have one record, whose
  // name is the file of `--only` or is empty.
  std::string name;

  // Only ticks have a project, and only a worker has an owner.
  ProjectId project{};
  Owner owner = Owner::Nobody;

  // A worker's slots are the threads of all its nodes.
  std::int64_t slots = 1;
  std::vector<WorkerNode> nodes;

  // It is renewed only every few minutes.
  Time seen;

  bool has_expired(Time now) const { return now - seen > lifetime; }

  bool operator==(const RuntimeRecord&) const = default;
};

class Runtimes {
 public:
  virtual ~Runtimes() = default;

  // A worker that has died is still among them. One that ended in good order is not.
  virtual std::vector<RuntimeRecord> all() = 0;

  // These replace all that there are.
  virtual void set(std::span<const RuntimeRecord> runtimes) = 0;
};

}  // namespace pwc::store
