#include "compiler/frontend/oozie/submission/budget.h"

#include <functional>
#include <utility>

namespace pwc::frontend::oozie {

void Budget::spend_once(std::string_view work, std::size_t steps) {
  pay_for(std::hash<std::string_view>()(work), steps);
}

void Budget::count_once(std::string_view work, std::size_t own_steps_before) {
  const std::size_t steps = own_steps_ - own_steps_before;
  own_steps_ -= steps;
  spent_ -= steps;
  spend_once(work, steps);
}

Budget Budget::for_unit(std::size_t earlier_jobs, std::stop_token stop) const {
  Budget part(std::move(stop));
  part.allowed_ = allowed_ + earlier_jobs * steps_a_job;
  part.spent_ = spent_;
  part.project_ = this;
  return part;
}

void Budget::add(const Budget& unit) {
  allowed_ += unit.jobs_ * steps_a_job;

  spend(unit.own_steps_);
  for (const auto& [work, steps] : unit.shared_steps_) {
    pay_for(work, steps);
  }
}

void Budget::pay_for(std::size_t work, std::size_t steps) {
  const bool is_paid = project_ != nullptr && project_->shared_steps_.contains(work);
  if (!is_paid && shared_steps_.try_emplace(work, steps).second) {
    count(steps);
  }
}

}  // namespace pwc::frontend::oozie
