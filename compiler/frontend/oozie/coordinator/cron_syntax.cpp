#include "compiler/frontend/oozie/coordinator/cron_syntax.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/el/value.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

struct CronField {
  std::string_view noun;
  int low = 0;
  int high = 0;

  // Each name has three letters, and the first stands for `low`.
  std::string_view names;
};

constexpr CronField minute_field{"minute", 0, 59};
constexpr CronField hour_field{"hour", 0, 23};
constexpr CronField day_field{"day of the month", 1, 31};
constexpr CronField month_field{"month", 1, 12, "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"};
constexpr CronField weekday_field{"day of the week", 1, 7, "SUNMONTUEWEDTHUFRISAT"};

int parse_bounded(std::string_view text, std::string_view noun, int low, int high) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);

  if (error != std::errc() || end != text.end()) {
    throw el::EvaluationError{fmt::format("`{}` is no {}", text, noun)};
  }
  if (number < low || number > high) {
    throw el::EvaluationError{
        .message = fmt::format("the {} {} is outside {} to {}", noun, number, low, high),
        .help = noun == weekday_field.noun ? "1 is Sunday, and 7 is Saturday" : ""};
  }
  return number;
}

// Quartz reads only the first three letters of a name.
int parse_value(std::string_view text, const CronField& field) {
  const std::size_t position = text.size() < 3 ? text.npos : field.names.find(text.substr(0, 3));
  if (position != text.npos && position % 3 == 0 &&
      std::ranges::all_of(text, absl::ascii_isalpha)) {
    return field.low + static_cast<int>(position / 3);
  }
  return parse_bounded(text, field.noun, field.low, field.high);
}

// An item is `*`, `a` or `a-b`, perhaps with `/step`. A range whose end is smaller wraps around.
std::uint64_t parse_item(std::string_view item, const CronField& field) {
  const std::size_t slash = item.find('/');
  const std::string_view range = item.substr(0, slash);
  const int step =
      slash == item.npos ? 0 : parse_bounded(item.substr(slash + 1), "step", 0, field.high);

  int first = field.low;
  int last = field.high;
  if (range != "*" && (!range.empty() || step == 0)) {
    const std::size_t dash = range.find('-');
    first = parse_value(range.substr(0, dash), field);

    if (dash != range.npos) {
      last = parse_value(range.substr(dash + 1), field);
    } else if (step == 0) {
      last = first;
    }
  }

  const int cycle = field.high - field.low + 1;
  std::uint64_t set = 0;
  for (int value = first; value <= last + (last < first ? cycle : 0); value += std::max(step, 1)) {
    set |= std::uint64_t{1} << (value > field.high ? value - cycle : value);
  }
  return set;
}

std::uint64_t parse_list(const std::string& text, const CronField& field) {
  const std::vector<std::string> items = absl::StrSplit(text, ',', absl::SkipEmpty());

  std::uint64_t set = items.empty() ? parse_item(text, field) : 0;
  for (const std::string& item : items) {
    set |= parse_item(item, field);
  }
  return set;
}

// The field is a list, `15W`, `L`, `L-3`, `LW` or `L-3W`.
void parse_days(std::string text, time::Cron& cron) {
  cron.moves_off_weekend = text.ends_with('W');
  if (cron.moves_off_weekend) {
    text.pop_back();
  }

  if (text == "L") {
    cron.days_before_last = 0;
  } else if (text.starts_with("L-")) {
    cron.days_before_last = parse_bounded(text.substr(2), "count of days before the last", 0, 30);
  } else if (cron.moves_off_weekend) {
    cron.days = 1U << parse_value(text, day_field);
  } else {
    cron.days = static_cast<std::uint32_t>(parse_list(text, day_field));
  }
}

// The field is a list, `6#3`, `6L`, or `L` for Saturday.
void parse_weekdays(const std::string& text, time::Cron& cron) {
  std::uint64_t set = 0;

  if (text == "L") {
    set = 1U << weekday_field.high;
  } else if (const std::size_t mark = text.find('#'); mark != std::string::npos) {
    set = 1U << parse_value(text.substr(0, mark), weekday_field);
    cron.week = static_cast<std::int8_t>(parse_bounded(text.substr(mark + 1), "week", 1, 5));
  } else if (text.ends_with('L')) {
    set = 1U << parse_value(text.substr(0, text.size() - 1), weekday_field);
    cron.week = time::Cron::last_week;
  } else {
    set = parse_list(text, weekday_field);
  }
  cron.weekdays = static_cast<std::uint8_t>(set >> 1);
}

}  // namespace

time::Cron parse_cron(std::string_view text) {
  const std::vector<std::string> fields =
      absl::StrSplit(absl::AsciiStrToUpper(std::string(text)), ' ');
  if (fields.size() != 5) {
    throw el::EvaluationError{.message = "a cron has five fields, with one space between them",
                              .help = fields.size() == 6 && std::ranges::count(fields, "") == 0
                                          ? "leave out the seconds: the first field is the minute"
                                          : ""};
  }

  time::Cron cron;
  cron.minutes = parse_list(fields[0], minute_field);
  cron.hours = static_cast<std::uint32_t>(parse_list(fields[1], hour_field));
  cron.months = static_cast<std::uint16_t>(parse_list(fields[3], month_field));

  const std::string& days = fields[2];
  const std::string& weekdays = fields[4];
  if (days == "?" && weekdays == "?") {
    throw el::EvaluationError{"only one of the two day fields can be `?`"};
  }

  const bool restricts_days = days != "*" && days != "?";
  const bool restricts_weekdays = weekdays != "*" && weekdays != "?";
  if (restricts_days || !restricts_weekdays) {
    parse_days(restricts_days ? days : "*", cron);
  }
  if (restricts_weekdays) {
    parse_weekdays(weekdays, cron);
  }
  return cron;
}

// Both 0 and 7 are Sunday.
std::optional<Weekdays> parse_unix_weekdays(const std::string& field) {
  if (field.find_first_of("0123456789") == std::string::npos) {
    return std::nullopt;
  }

  try {
    const std::uint64_t set =
        parse_list(absl::AsciiStrToUpper(field), {weekday_field.noun, 0, 7, weekday_field.names});
    return static_cast<Weekdays>((set | set >> 7) & 0x7F);
  } catch (const el::EvaluationError&) {
    return std::nullopt;
  }
}

}  // namespace pwc::frontend::oozie::coordinator
