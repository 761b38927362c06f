// pwc.toml sets some things by patterns of run ids, and a target must know them for a whole job.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::lower {

// A message calls the setting "a deadline", and its table `deadlines`.
struct VaryingSetting {
  std::string_view noun;
  std::string table;

  bool operator==(const VaryingSetting&) const = default;
};

struct RunSettings {
  // These are in seconds, and 0 stands for none.
  std::int64_t time_limit = 0;
  std::int64_t deadline = 0;
  std::int64_t wait_limit = 0;

  // Each is a position among the plan's pools.
  std::vector<std::size_t> pools;

  // These differ among the job's runs, and count as not set above.
  std::vector<VaryingSetting> varying;

  bool operator==(const RunSettings&) const = default;
};

// A job that is skipped has succeeded from the start, so nothing is set for it.
RunSettings lower_run_settings(const plan::Plan& plan, const plan::Job& job);

// Oozie counts in minutes. They are rounded up, so that no limit comes sooner than it should.
std::int64_t whole_minutes(std::int64_t seconds);

// An action gives up at its timeout or at its wait limit, whichever is sooner.
plan::Controls with_wait_limit(plan::Controls controls, std::int64_t seconds);

}  // namespace pwc::lower
