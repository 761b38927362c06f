// The `coord:` functions that compute with times.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontend/oozie/coordinator/times.h"
#include "runtime/time/recurrence.h"

namespace pwc::frontend::oozie::coordinator {

// The string that a function returns for an instant.
el::Value time_value(ir::Program& program, ir::Number instant,
                     const ProcessingZone& processing_zone);

// This gives the instant that a string stands for, and throws an EvaluationError if it is no time.
ir::Number instant_of(ir::Program& program, const el::Value& value);

// One of Oozie's time units, such as WEEK, as a multiple of a unit of recurrences.
struct TimeUnit {
  time::Recurrence::Unit unit;
  std::int64_t count;
};

// This throws an EvaluationError for any other word.
TimeUnit parse_time_unit(const std::string& word);

// As `time::advance`, in closed form.
ir::Number advance(ir::Algebra& algebra, ir::Number instant, ir::Number amount,
                   time::Recurrence::Unit unit, const time::Zone& zone);

// `dateOffset`, `dateTzOffset`, `formatTime` and `epochTime`. Nothing for a call of any other.
std::optional<el::Value> call_time_function(const el::Call& call,
                                            const ProcessingZone& processing_zone,
                                            ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::coordinator
