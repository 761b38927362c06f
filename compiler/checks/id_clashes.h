#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::checks {

// An id is held by a PBC job, or by a step of a composite.
struct IdHolder {
  plan::JobId job{};
  std::optional<std::uint32_t> step;

  plan::TextId id(const plan::Plan& plan) const;

  bool operator==(const IdHolder&) const = default;
};

// Two runs clash when they have one id. They may be of one holder, on different dates.
struct IdClash {
  IdHolder first;
  time::Day first_day = 0;
  IdHolder second;
  time::Day second_day = 0;
};

// Each holder that shares an id with itself or with an earlier holder is the `second` of a clash.
std::vector<IdClash> find_id_clashes(const plan::Plan& plan);

}  // namespace pwc::checks
