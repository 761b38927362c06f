#pragma once

#include <array>

#include "runtime/plan/action.h"

namespace pwc::plan {

// Oozie's words are listed in the order of `Controls::Execution`.
constexpr std::array execution_names{"FIFO", "LIFO", "LAST_ONLY", "NONE"};

constexpr const char* name_of(Controls::Execution execution) {
  return execution_names.at(support::index_of(execution));
}

}  // namespace pwc::plan
