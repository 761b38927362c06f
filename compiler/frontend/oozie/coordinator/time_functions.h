// These are the `coord:` functions that compute with times.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontend/oozie/coordinator/times.h"
#include "runtime/time/recurrence.h"

namespace pwc::frontend::oozie::coordinator {

// A function returns an instant as this string.
el::Value time_value(ir::Program& program, ir::Number instant,
                     const ProcessingZone& processing_zone);

// This gives the instant that a string stands for, and throws an EvaluationError if it is no time.
ir::Number instant_of(ir::Program& program, const el::Value& value);

// Each of Oozie's time units, such as WEEK, is a multiple of a unit of recurrences.
struct TimeUnit {
  time::Recurrence::Unit unit;
  std::int64_t count;
};

// A word that names no unit throws an EvaluationError.
TimeUnit parse_time_unit(const std::string& word);

// This is `time::advance` in closed form.
ir::Number advance(ir::Algebra& algebra, ir::Number instant, ir::Number amount,
                   time::Recurrence::Unit unit, const time::Zone& zone);

// Only `dateOffset`, `dateTzOffset`, `formatTime` and `epochTime` give a result.
std::optional<el::Value> call_time_function(const el::Call& call,
                                            const ProcessingZone& processing_zone,
                                            ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::coordinator
