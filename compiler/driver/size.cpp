#include "compiler/driver/size.h"

#include <bit>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/ir/limits.h"

namespace pwc::driver {
namespace {

std::int64_t runs_on_busiest_day(const plan::Schedule& schedule) {
  constexpr std::int64_t minutes_a_day = time::seconds_per_day / 60;

  if (const auto* cron = std::get_if<time::Cron>(&schedule)) {
    return std::popcount(cron->minutes) * std::popcount(cron->hours);
  }

  const auto* periodic = std::get_if<plan::Periodic>(&schedule);
  if (periodic != nullptr && periodic->recurrence.unit == time::Recurrence::Unit::Minute) {
    return (minutes_a_day - 1) / periodic->recurrence.count + 1;
  }
  return 1;
}

}  // namespace

bool check_size(const ir::Program& program, diagnostics::Diagnostics& out) {
  const plan::Plan& plan = program.plan();
  std::int64_t runs = 0;

  for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
    const auto job = static_cast<plan::JobId>(index);
    runs += runs_on_busiest_day(plan.schedules[plan.jobs[job].schedule]);
    if (index < ir::max_jobs && runs <= ir::max_runs_a_day) {
      continue;
    }

    const std::string limit = index < ir::max_jobs
                                  ? fmt::format("{} runs a day", ir::max_runs_a_day)
                                  : fmt::format("{} jobs", ir::max_jobs);
    out.report(diagnostics::rules::limit, program.origin(job).job,
               "with this job, the project has more than " + limit)
        .help("split it into projects, and declare what one needs of another as external");
    return false;
  }
  return true;
}

}  // namespace pwc::driver
