#include "compiler/ir/program.h"

#include <utility>

#include <absl/hash/hash.h>

namespace pwc::ir {
namespace {

std::size_t hash_of(const plan::Schedule& schedule, const time::Zone& zone) {
  if (const auto* daily = std::get_if<plan::Daily>(&schedule)) {
    return absl::HashOf(daily->days, daily->time_of_day);
  }

  const time::DateRange dates = plan::extent(schedule, zone);
  return absl::HashOf(dates.first, dates.last);
}

}  // namespace

Program::Program(plan::Plan settings)
    : plan_(std::move(settings)),
      algebra_(plan_.expressions, plan_.dates),
      texts_(plan_.expressions, algebra_) {}

plan::ScheduleId Program::add_schedule(const plan::Schedule& schedule) {
  const std::size_t hash = hash_of(schedule, plan_.zone);

  const auto [first, last] = schedules_by_hash_.equal_range(hash);
  for (auto alike = first; alike != last; ++alike) {
    if (plan_.schedules[alike->second] == schedule) {
      return alike->second;
    }
  }
  return schedules_by_hash_.emplace(hash, plan_.schedules.add(schedule))->second;
}

plan::JobId Program::add_job(plan::Job job, Origin origin) {
  origins_.add(std::move(origin));
  return plan_.jobs.add(std::move(job));
}

plan::TextId Program::attach(std::shared_ptr<const std::string> bytes) {
  const plan::Piece placeholder = plan::Literal{plan_.expressions.strings.add({})};
  attachments_.push_back({std::get<plan::Literal>(placeholder).string, std::move(bytes)});
  return texts_.store_pieces({&placeholder, 1});
}

}  // namespace pwc::ir
