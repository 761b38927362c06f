#include "compiler/lower/setting.h"

#include <algorithm>
#include <utility>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/shape.h"

namespace pwc::lower {

Setting lower_setting(const plan::Plan& plan, std::string_view name, plan::List entries) {
  const bool varies = std::ranges::any_of(entries, [&](const plan::Entry& entry) {
    return entry.span || !plan::is_undated(plan.expressions, entry);
  });

  std::vector<std::string> values =
      plan::render(plan.expressions, entries, {.day = plan.dates.first});
  return {name, std::move(entries), std::move(values), varies};
}

std::optional<std::int64_t> common_value(
    const plan::Plan& plan, const plan::Job& job, std::size_t count,
    const std::function<std::int64_t(const plan::Moment&)>& value_of) {
  // PBC's dates are at most two hundred years.
  constexpr time::Day max_days = 75'000;

  const plan::Schedule& schedule = plan.schedules[job.schedule];
  const time::DateRange life = plan::extent(schedule, plan.zone);
  const time::Day last = std::min(life.last, life.first + max_days);

  std::optional<std::int64_t> common;
  std::size_t seen = 0;

  for (time::Day first = life.first, days = 1; first <= last && seen < count;
       first += days, days *= 2) {
    for (const plan::Moment& run : plan::runs_on(schedule, {first, first + days - 1}, plan.zone)) {
      const std::int64_t value = value_of(run);
      if (common.value_or(value) != value) {
        return std::nullopt;
      }
      common = value;
      ++seen;
    }
  }
  return common.value_or(0);
}

}  // namespace pwc::lower
