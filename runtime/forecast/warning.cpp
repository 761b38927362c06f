#include "runtime/forecast/warning.h"

namespace pwc::forecast {

// A forecast's error grows with how far ahead it looks, and so does the margin.
bool deserves_warning(const ExpectedRun& run, Time now) {
  constexpr int margin_divisor = 5;

  if (!run.deadline || *run.deadline <= now || run.is_late != true ||
      run.due > now + warning_horizon) {
    return false;
  }
  if (!run.earliest_finish) {
    return true;
  }
  return *run.earliest_finish > *run.deadline + (*run.deadline - now) / margin_divisor;
}

}  // namespace pwc::forecast
