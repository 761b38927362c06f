#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "runtime/operations/loaded_plan.h"
#include "runtime/scheduler/registrar.h"

namespace pwc::operations {

// The runs of this plan file are registered as they fall due.
struct TickedPlan {
  std::filesystem::path path;

  // This is empty, or a text for `parse_since`.
  std::string since;

  // The operator vouches for the clock, however far it is from the last tick.
  bool trusts_clock = false;
};

// This holds the latest version of the plan file that a tick or a worker goes by.
class PlanWatcher {
 public:
  // This throws PlanError and Error.
  explicit PlanWatcher(TickedPlan file);

  const std::shared_ptr<const LoadedPlan>& latest() const { return latest_; }

  // This gives whether the file holds another plan now, and is cheap unless the file was touched.
  // It throws PlanError once for each version that cannot be read, and keeps the one from before.
  bool reload();

  // This registers what has fallen due. Each version of the file is deployed only the first time.
  scheduler::Registration tick(store::Store& store, store::Time now);

  // A project has the latest version once any process has deployed that for it.
  bool is_deployed(store::Store& store, store::ProjectId id) const;

  // This gives the plan's last date, once its PBC jobs have had their last runs.
  std::optional<time::Day> expiry(store::Time now) const;

 private:
  // A deploy may keep the size and the time of modification, but not all of these.
  using Stamp = std::array<std::int64_t, 5>;

  Stamp read_stamp() const;

  TickedPlan file_;
  Stamp stamp_;
  std::shared_ptr<const LoadedPlan> latest_;
  bool has_ticked_latest_ = false;
  store::ProjectId project_{};
};

}  // namespace pwc::operations
