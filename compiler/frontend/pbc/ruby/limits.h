// What the evaluation of one file may use. Each is far above what real files need.

#pragma once

#include <cstddef>
#include <cstdint>

namespace pwc::frontend::pbc::limits {

// For one date, and for all dates and target times together.
constexpr std::int64_t steps = 20'000'000;
constexpr std::int64_t steps_for_all_dates = 100'000'000;

// Bytes of objects made, whether still in use or not.
constexpr std::size_t memory = std::size_t{384} << 20;

constexpr std::size_t string_bytes = std::size_t{16} << 20;
constexpr std::size_t elements = 2'000'000;

// Of expressions, calls and data within each other.
constexpr int depth = 10'000;

}  // namespace pwc::frontend::pbc::limits
