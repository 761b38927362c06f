// Every target needs to know this much of each job template: when its runs are due, where they run,
// their steps, limits and hooks. What they wait for is in waits.h.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/program.h"
#include "compiler/lower/hooks.h"
#include "compiler/lower/run_settings.h"
#include "compiler/lower/setting.h"

namespace pwc::lower {

enum class TimingId : std::uint32_t {};

// The runs on these days are due so many seconds on the wall clock after their day has begun. A
// start time before the run's date makes that negative.
struct Delay {
  std::int64_t seconds = 0;
  time::DaySet days;
};

// Thousands of templates share a few timings.
struct Timing {
  plan::ScheduleId schedule{};

  // A PBC job with a start time of its own is due at this wall time.
  std::optional<plan::NumberId> start_after;

  // The shortest is first. A coordinator has no delays, since an action is due at its nominal time.
  std::vector<Delay> delays;
};

struct Step {
  // Only the steps of a composite have a name.
  std::optional<std::string> name;

  plan::List commands;
};

// A coordinator has only a timing and run settings. Its steps are the workflows of its
// `plan::Action`.
struct Job {
  TimingId timing{};
  RunSettings run_settings;

  plan::Batch::State state = plan::Batch::State::Wait;
  std::int64_t priority = 1;
  std::optional<Setting> node;
  std::optional<Setting> host;

  std::vector<Step> steps;
  Hooks hooks;
};

struct Jobs {
  support::Store<plan::JobId, Job> templates;
  support::Store<TimingId, Timing> timings;

  const Job& operator[](plan::JobId job) const { return templates[job]; }

  const Timing& timing_of(plan::JobId job) const { return timings[templates[job].timing]; }
};

Jobs lower_jobs(ir::Program& program);

// This gives the seconds of the `Delay` that a PBC run is in.
std::int64_t delay_of(const plan::Plan& plan, const plan::Run& run);

}  // namespace pwc::lower
