#include "compiler/lower/time_limits.h"

#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/run_settings.h"
#include "runtime/plan/shape.h"

namespace pwc::lower {
namespace {

// One `0` replaces each stretch of what a number is printed with: `s3_2027-01` gives `s0_0`.
std::string with_numbers_masked(std::string_view text) {
  std::string outline;
  for (const char byte : text) {
    if (!absl::ascii_isdigit(static_cast<unsigned char>(byte)) && byte != '-' && byte != ' ') {
      outline += byte;
    } else if (!outline.ends_with('0')) {
      outline += '0';
    }
  }
  return outline;
}

// A pattern may pick runs if a part of it can lie on what changes in an id. If no part can, it
// matches every run or no run.
bool may_pick_runs(std::string_view pattern, const plan::Shape& id,
                   const plan::Expressions& expressions) {
  const std::string_view head = pattern.substr(0, pattern.find('*'));
  if (id.pieces.empty() || !(head.starts_with(id.prefix) || id.prefix.starts_with(head))) {
    return false;
  }

  std::string sample(id.prefix);
  const std::size_t first_number_end = with_numbers_masked(sample + "0").size();

  for (const plan::Piece& piece : id.pieces) {
    if (const auto* literal = std::get_if<plan::Literal>(&piece)) {
      sample += expressions.strings[literal->string];
    } else if (std::holds_alternative<plan::Digits>(piece)) {
      sample += '0';
    } else {
      // A word such as `Mon` could be any text.
      return true;
    }
  }

  const std::string outline = with_numbers_masked(sample.append(id.suffix));
  const std::vector<std::string> parts = absl::StrSplit(with_numbers_masked(pattern), '*');

  return std::ranges::any_of(parts, [&](const std::string& part) {
    const std::size_t earliest = first_number_end - std::min(first_number_end, part.size());
    return absl::StrContains(part, '0') && outline.find(part, earliest) != std::string::npos;
  });
}

// The search stops once there are two limits.
void add_limits(const plan::Plan& plan, const plan::Job& job, std::set<std::int64_t>& limits) {
  // A coordinator's runs are compared only this far.
  constexpr time::Day max_days = 75'000;
  constexpr std::size_t max_runs = 100'000;

  const plan::Shape id = plan::shape_of(plan.expressions, job.id);
  const bool may_differ =
      std::ranges::any_of(plan.time_limits, [&](const plan::PatternDuration& limit) {
        return may_pick_runs(limit.pattern, id, plan.expressions);
      });

  const plan::Schedule& schedule = plan.schedules[job.schedule];
  const time::DateRange life = plan::extent(schedule, plan.zone);
  const time::Day last = std::min(life.last, life.first + max_days);
  const std::size_t wanted = may_differ ? max_runs : 1;
  std::size_t seen = 0;

  for (time::Day first = life.first, days = 1; first <= last && seen < wanted && limits.size() < 2;
       first += days, days *= 2) {
    for (const plan::Moment& run : plan::runs_on(schedule, {first, first + days - 1}, plan.zone)) {
      const std::string run_id = plan::render(plan.expressions, job.id, run);
      limits.insert(plan::duration_for(plan.time_limits, run_id).value_or(0));
      ++seen;
    }
  }
}

}  // namespace

std::optional<std::int64_t> time_limit_of(const plan::Plan& plan,
                                          const std::vector<plan::JobId>& templates) {
  if (plan.time_limits.empty()) {
    return 0;
  }

  std::set<std::int64_t> limits;
  for (const plan::JobId job : templates) {
    add_limits(plan, plan.jobs[job], limits);
  }

  if (limits.size() > 1) {
    return std::nullopt;
  }
  return limits.empty() ? 0 : *limits.begin();
}

}  // namespace pwc::lower
