#include "compiler/frontend/pbc/builtins/numbers/real_steps.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace pwc::frontend::pbc::numbers {

RealSteps::RealSteps(Machine& machine, const Range& range, const Value& step)
    : machine_(machine),
      first_(expect_real(machine, range.first)),
      step_(expect_real(machine, step)),
      last_(range.last.is_nil() ? std::copysign(HUGE_VAL, step_)
                                : expect_real(machine, range.last)),
      excludes_end_(range.excludes_end) {}

double RealSteps::size() const {
  if (std::isinf(step_)) {
    return (step_ > 0 ? first_ <= last_ : first_ >= last_) ? 1 : 0;
  }

  const double strides = (last_ - first_) / step_;
  const double extent = std::abs(first_) + std::abs(last_) + std::abs(last_ - first_);
  const double slack = std::min(extent / std::abs(step_) * DBL_EPSILON, 0.5);

  if (!excludes_end_) {
    return strides < 0 ? 0 : std::floor(strides + slack) + 1;
  }
  if (strides <= 0) {
    return 0;
  }

  const double sure = (strides < 1 ? 0 : std::floor(strides - slack)) + 1;
  return is_before_end(first_ + sure * step_) ? sure + 1 : sure;
}

void RealSteps::each(const std::function<void(const Value&)>& visit) const {
  const double count = size();

  for (std::int64_t index = 0; static_cast<double>(index) < count; ++index) {
    machine_.spend(1);

    const double value = index == 0 ? first_ : first_ + static_cast<double>(index) * step_;
    visit(Float::of(excludes_end_ || is_before_end(value) ? value : last_));
  }
}

}  // namespace pwc::frontend::pbc::numbers
