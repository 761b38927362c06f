// Any role may ask for a forecast, so the console plays far less than `pwc-run forecast` would.

#pragma once

#include <cstddef>
#include <optional>

#include "runtime/console/api/parameters.h"

namespace pwc::console::api {

// So many runs that are not registered yet may lie between now and the dates that are asked for.
constexpr std::size_t max_coming_runs = 150'000;

inline std::optional<std::size_t> read_slots(const Parameters& parameters) {
  constexpr std::int64_t max_slots = 100'000;
  return parameters.integer("slots", 1, max_slots);
}

}  // namespace pwc::console::api
