// A PBC job's workflow has a shell action for each step, then its hooks and its flags. It is given
// the run's date as `date`.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "compiler/backend/oozie/deployment.h"

namespace pwc::backend::oozie {

struct BatchWorkflow {
  plan::JobId job{};

  // The path starts at the output folder.
  std::string folder;

  std::size_t flag_count = 0;

  // The priority is for YARN, where the highest starts first.
  std::optional<std::int64_t> priority;
};

// A suspended job waits at this node to be resumed.
inline constexpr const char* hold_node = "on-hold";

// The property holds the folder of a flag. Flags are counted from 1.
std::string flag_property(std::size_t number);

void add_workflow(const BatchWorkflow& workflow, const Context& context, Deployment& deployment);

}  // namespace pwc::backend::oozie
