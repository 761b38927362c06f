// What a plan may hold, so that none can exhaust the stack, the memory or the patience of its user.

#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/plan/expression.h"

namespace pwc::plan {

// Of the body, before compression.
constexpr std::size_t max_plan_bytes = std::size_t{256} << 20;

// Of a number within numbers, and of a text within texts.
constexpr int max_expression_depth = 1000;

// Operations in one number, where one that is used twice counts twice.
constexpr std::int64_t max_number_cost = std::int64_t{1} << 16;

// Operations and bytes that go into one text or one list.
constexpr std::int64_t max_evaluation_steps = std::int64_t{1} << 26;

// Takes expressions whose ids are valid and refer only to earlier entries. Throws PlanError.
void check_limits(const Expressions& expressions);

}  // namespace pwc::plan
