#pragma once

#include <functional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::numbers {

// The range is stepped through in Floats. Each is a multiple of the step, so that errors of
// rounding do not add up.
class RealSteps {
 public:
  RealSteps(Machine& machine, const Range& range, const Value& step);

  // The size allows for the rounding of the operands, so that 0.0 to 0.3 by 0.1 gets to 0.3.
  double size() const;

  void each(const std::function<void(const Value&)>& visit) const;

 private:
  bool is_before_end(double value) const { return step_ > 0 ? value < last_ : value > last_; }

  Machine& machine_;
  double first_;
  double step_;
  double last_;
  bool excludes_end_;
};

}  // namespace pwc::frontend::pbc::numbers
