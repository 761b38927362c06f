#include "compiler/frontend/pbc/calendar/calendar.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/pbc/rules/rules.h"

namespace pwc::frontend::pbc {
namespace {

bool has_bit(std::uint64_t bits, int index) {
  return (bits >> index & 1) != 0;
}

void apply_weekday(const std::string& name, source::Location place, DayRule& days,
                   diagnostics::Diagnostics& out) {
  const auto warn = [&](std::string message) {
    out.report(diagnostics::rules::misleading_folder, place, std::move(message))
        .help("weekly files belong in `weekly/0/` (Sunday) to `weekly/6/` (Saturday)");
  };

  if (name == "7") {
    warn("pwc runs the files in `weekly/7/` on Sundays, and Patriot runs them every day");
    days.weekdays &= 1;
    return;
  }
  if (name.front() < '0' || name.front() > '6') {
    warn(fmt::format("`weekly/{}` names no weekday, so this file runs every day", name));
    return;
  }

  if (name.size() > 1) {
    warn(fmt::format("`weekly/{}` counts as `weekly/{}/`", name, name.front()));
  }
  days.weekdays &= std::uint64_t{1} << (name.front() - '0');
}

}  // namespace

time::DaySet DayRule::days_in(time::DateRange dates) const {
  if (*this == DayRule()) {
    return time::DaySet(dates);
  }

  return time::DaySet::where(dates, [&](time::Day day) {
    const time::CivilDate date = time::to_civil(day);
    return has_bit(months, date.month) && has_bit(days_of_month, date.day) &&
           has_bit(weekdays, time::weekday(day)) &&
           (!is_month_end_only || date.day == time::days_in_month(date.year, date.month));
  });
}

void apply_folders(const std::filesystem::path& path, source::Location place, DayRule& days,
                   diagnostics::Diagnostics& out) {
  const std::vector<std::string> names(path.begin(), path.end());
  const auto file_name = names.end() - 1;
  const auto find_folder = [&](std::string_view name) {
    return std::find(names.begin(), file_name, name);
  };

  if (find_folder("daily") != file_name) {
    return;
  }

  if (find_folder("monthly") != file_name) {
    days.is_month_end_only = true;
  } else if (const auto weekly = find_folder("weekly"); weekly != file_name) {
    // A weekly file that has an `#interval` for its weekday needs no folder for it.
    const bool names_weekday = (weekly + 1)->front() >= '0' && (weekly + 1)->front() <= '7';
    if (names_weekday || days == DayRule()) {
      apply_weekday(*(weekly + 1), place, days, out);
    }
  }
}

}  // namespace pwc::frontend::pbc
