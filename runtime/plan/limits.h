// Plans are limited, so that none can exhaust the stack, the memory or the patience of its user.

#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/plan/expression.h"

namespace pwc::plan {

// The limit is on the body, before compression.
constexpr std::size_t max_plan_bytes = std::size_t{256} << 20;

// Numbers may nest this deep within numbers, and texts within texts.
constexpr int max_expression_depth = 1000;

// The cost of a number is its operations, where one that is used twice counts twice.
constexpr std::int64_t max_number_cost = std::int64_t{1} << 16;

// The steps are the operations and bytes that go into one text or one list.
constexpr std::int64_t max_evaluation_steps = std::int64_t{1} << 26;

// The ids must be valid and refer only to earlier entries. A breach is thrown as a PlanError.
void check_limits(const Expressions& expressions);

}  // namespace pwc::plan
