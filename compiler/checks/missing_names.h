#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/patterns.h"

namespace pwc::checks {

// These are the ids, needs or products that jobs may have which mistakes keep out of the program.
class MissingNames {
 public:
  explicit MissingNames(const std::set<std::string>& patterns);

  // The result is true if one of them can be a name that fits a skeleton, or a pattern with `*`.
  bool may_include(std::string_view name) const;

 private:
  std::vector<std::string> patterns_;

  // Each pattern has its literal start here, and then a `*`.
  plan::Patterns starts_;
};

}  // namespace pwc::checks
