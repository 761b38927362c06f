// The evaluation of one file may use this much. Each limit is far above what real files need.

#pragma once

#include <cstddef>
#include <cstdint>

namespace pwc::frontend::pbc::limits {

// The first limit is for one date, and the second for all dates and target times together.
constexpr std::int64_t steps = 20'000'000;
constexpr std::int64_t steps_for_all_dates = 100'000'000;

// The limit is on the bytes of all objects made, whether still in use or not.
constexpr std::size_t memory = std::size_t{384} << 20;

constexpr std::size_t string_bytes = std::size_t{16} << 20;
constexpr std::size_t elements = 2'000'000;

// Expressions, calls and data may nest this deep.
constexpr int depth = 10'000;

}  // namespace pwc::frontend::pbc::limits
