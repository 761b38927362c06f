// A period is a length of time: a frequency that is no cron, or a timeout.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontend/oozie/submission/application_reader.h"
#include "runtime/time/recurrence.h"

namespace pwc::frontend::oozie::coordinator {

struct Period {
  // `endOfDays` and its like first move the origin to the end of such a unit.
  enum class Anchor : std::uint8_t { None, Day, Week, Month };

  EvaluatedText evaluated;

  // The count is absent when the text is no integer.
  std::optional<std::int64_t> count;

  time::Recurrence::Unit unit = time::Recurrence::Unit::Minute;
  Anchor anchor = Anchor::None;

  // A count that is no positive integer gives a finding, and no recurrence.
  std::optional<time::Recurrence> from(time::Instant origin, const time::Zone& zone,
                                       ApplicationReader& reader) const;
};

Period read_period(const xml::Text& text, el::Phase phase, ApplicationReader& reader);

// The result is the midnight in `zone` that starts the day, week or month which lies `periods`
// after the one that holds `instant`.
ir::Number period_start(ir::Algebra& algebra, ir::Number instant, Period::Anchor anchor,
                        ir::Number periods, const time::Zone& zone);

// `function` is a name such as `coord:endOfDays`.
Period::Anchor anchor_of(std::string_view function);

// A month counts as 30 days.
std::int64_t approximate_seconds(std::int64_t count, time::Recurrence::Unit unit);

}  // namespace pwc::frontend::oozie::coordinator
