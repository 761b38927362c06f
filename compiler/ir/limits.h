// These limits bound what one project may hold.

#pragma once

#include <cstddef>
#include <cstdint>

namespace pwc::ir {

// The limit counts job templates. A PBC file that runs every hour has 24 for each job.
constexpr std::size_t max_jobs = 200'000;

// Runs are counted as if every job had its busiest day on the same date.
constexpr std::int64_t max_runs_a_day = 1'000'000;

}  // namespace pwc::ir
