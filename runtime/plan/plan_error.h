#pragma once

#include <stdexcept>

namespace pwc::plan {

// A plan cannot be read or written. The message says why.
class PlanError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pwc::plan
