#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/cli/loaded_plan.h"

namespace pwc::run_cli {

// Holds the latest version of the plan file that a tick or a worker goes by.
class PlanWatcher {
 public:
  // Throws PlanError.
  explicit PlanWatcher(const Options& options);

  const std::shared_ptr<const LoadedPlan>& latest() const { return latest_; }

  // Gives whether the file holds another plan now. It is cheap unless the file was touched. Throws
  // PlanError once for each version that cannot be read, and keeps the one from before.
  bool reload();

  // Registers what has fallen due. Each version of the file is deployed only the first time.
  scheduler::Registration tick(store::Store& store, store::Time now);

 private:
  // A deploy may keep the size and the time of modification, but not all of these.
  using Stamp = std::array<std::int64_t, 5>;

  Stamp read_stamp() const;

  const Options& options_;
  Stamp stamp_;
  std::shared_ptr<const LoadedPlan> latest_;

  // The project to which that has been deployed.
  std::optional<store::ProjectId> project_;
};

// What to say if the plan's PBC jobs have had their last runs.
std::optional<std::string> describe_expiry(const plan::Plan& plan, store::Time now);

}  // namespace pwc::run_cli
