// These read the host's clocks. They are apart from the records, so that the scheduler has no way
// to tell the time but through its Clock.

#pragma once

#include <chrono>
#include <ctime>

#include "runtime/store/record.h"

namespace pwc::store {

inline Time wall_time() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

// This is the same for every process of a host. It cannot be set, and goes on while the host is
// suspended.
inline Duration uptime() {
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  return std::chrono::seconds(now.tv_sec) +
         std::chrono::floor<Duration>(std::chrono::nanoseconds(now.tv_nsec));
}

}  // namespace pwc::store
