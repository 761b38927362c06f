#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>

#include "runtime/cli/commands.h"
#include "runtime/plan/plan_file.h"

namespace pwc::run_cli {

// Registers the runs of a plan file as they fall due, and takes up a new version of the file.
class Follower {
 public:
  // Throws if the file cannot be read.
  explicit Follower(const Options& options) : options_(options) { read_if_changed(); }

  // Does what is due, if anything. Gives whether it has looked. After an error, it tries again a
  // little later.
  bool follow(store::Time now);

  store::Time next_look() const { return std::min(next_look_, next_due_); }

 private:
  void read_if_changed();

  const Options& options_;
  std::optional<plan::PlanFile> file_;
  std::filesystem::file_time_type written_;

  store::Time next_look_;
  store::Time next_due_;
};

}  // namespace pwc::run_cli
