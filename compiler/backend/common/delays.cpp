#include "compiler/backend/common/delays.h"

#include "runtime/plan/evaluate.h"

namespace pwc::backend {

std::int64_t delay_of(const plan::Plan& plan, const plan::Job& job, const plan::Moment& run) {
  if (const std::optional<plan::NumberId> start = std::get<plan::Batch>(job.work).start_after) {
    return plan::evaluate(plan.expressions, *start, run) - run.day * time::seconds_per_day;
  }
  return plan::usual_delay(plan, std::get<plan::Daily>(plan.schedules[job.schedule]));
}

}  // namespace pwc::backend
