#include "compiler/lower/slas.h"

#include "compiler/dependencies/delays.h"

namespace pwc::lower {

std::optional<SlaTimes> fixed_times_of(const plan::Expressions& expressions, const plan::Sla& sla) {
  const auto constant = [&](std::optional<plan::NumberId> number) {
    const bool is_constant = number && expressions.numbers[*number].op == plan::Op::Constant;
    return is_constant ? std::optional(expressions.numbers[*number].value) : std::nullopt;
  };

  const std::optional<std::int64_t> origin =
      dependencies::offset_from(expressions, sla.nominal_time, plan::Op::RunTime);
  const std::optional<std::int64_t> start = constant(sla.should_start);
  const std::optional<std::int64_t> end = constant(sla.should_end);

  if (!origin || !end || (sla.should_start && !start)) {
    return std::nullopt;
  }
  return SlaTimes{*origin, start, *end};
}

}  // namespace pwc::lower
