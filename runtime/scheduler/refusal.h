#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace pwc::scheduler {

// Runs cannot be registered as they were asked for. The message names no command or option, since
// each front has its own.
class Refusal : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    TooManyRuns,
    RunNotRegistered,
    JobOfOtherProject,
    RunOfOtherProject,
    PlansTakeTurns,
    ClockBehind,
    ClockFarAhead
  };

  Refusal(Kind kind, const std::string& message, std::vector<std::string> jobs = {})
      : std::runtime_error(message), kind(kind), jobs(std::move(jobs)) {}

  Kind kind;

  // These are the jobs that clash, with the plan's own first.
  std::vector<std::string> jobs;
};

}  // namespace pwc::scheduler
