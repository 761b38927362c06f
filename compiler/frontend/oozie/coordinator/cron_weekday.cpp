// Unix counts weekdays from 0 and Oozie from 1, both from Sunday. So a cron line that is copied
// from a crontab fires a day early.

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/cron_syntax.h"
#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

constexpr int days_a_week = 7;

bool is_customary(Weekdays days) {
  constexpr Weekdays monday_to_friday = 0b0111110;
  constexpr Weekdays monday_to_saturday = 0b1111110;
  constexpr Weekdays monday_wednesday_friday = 0b0101010;
  constexpr Weekdays weekend = 0b1000001;

  return days == monday_to_friday || days == monday_to_saturday ||
         days == monday_wednesday_friday || days == weekend;
}

// Three or more days in a row are a range.
std::string by_name(Weekdays days) {
  constexpr auto names = std::to_array({"SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"});
  const auto has = [&](int day) { return (days >> day & 1) != 0; };
  std::vector<std::string> items;

  for (int day = 0; day < days_a_week; ++day) {
    if (!has(day)) {
      continue;
    }

    items.emplace_back(names[day]);
    if (has(day + 1) && has(day + 2)) {
      while (has(day + 1)) {
        ++day;
      }
      items.back() += fmt::format("-{}", names[day]);
    }
  }
  return absl::StrJoin(items, ",");
}

bool is_cron(const std::string& text) {
  try {
    parse_cron(text);
    return true;
  } catch (const el::EvaluationError&) {
    return false;
  }
}

std::string last_field(const EvaluatedText& frequency) {
  return frequency.word().substr(frequency.word().rfind(' ') + 1);
}

// The field may be written in the attribute, or come from a property.
source::Location place_of_weekdays(const EvaluatedText& frequency, const source::Files& files) {
  const std::string field = last_field(frequency);

  std::vector places{frequency.location};
  std::ranges::transform(frequency.sources.rbegin(), frequency.sources.rend(),
                         std::back_inserter(places), &EvaluatedText::Source::location);

  for (source::Location place : places) {
    if (place.has_place() && files.text(place).ends_with(field)) {
      place.begin = place.end - static_cast<std::uint32_t>(field.size());
      return place;
    }
  }
  return frequency.origin();
}

void check_step_after_names(const time::Cron& cron, const EvaluatedText& frequency,
                            ApplicationReader& reader) {
  const std::string field = last_field(frequency);
  const std::size_t slash = field.find('/');

  if (slash != std::string::npos && slash > 0 && absl::ascii_isalpha(field[slash - 1]) &&
      field.find('-') < slash) {
    reader
        .report(diagnostics::rules::cron_weekday,
                place_of_weekdays(frequency, reader.loader().context.files),
                fmt::format("Oozie ignores the step of `{}`, since it follows names", field))
        .help(fmt::format("write `{}`", by_name(cron.weekdays)))
        .fix(field, by_name(cron.weekdays));
  }
}

}  // namespace

void check_cron_weekday(const time::Cron& cron, const EvaluatedText& frequency,
                        ApplicationReader& reader) {
  check_step_after_names(cron, frequency, reader);

  const std::string field = last_field(frequency);
  const std::optional<Weekdays> in_unix = parse_unix_weekdays(field);
  if (cron.weekdays == 0 || !in_unix || *in_unix == cron.weekdays || is_customary(cron.weekdays)) {
    return;
  }

  const std::string copied = by_name(*in_unix);
  const std::string actual = by_name(cron.weekdays);

  diagnostics::Diagnostic& found =
      reader
          .report(diagnostics::rules::cron_weekday,
                  place_of_weekdays(frequency, reader.loader().context.files),
                  fmt::format("Oozie counts from Sunday as 1, so `{}` is {}, and not {} as in Unix",
                              field, actual, copied))
          .help(fmt::format("write `{}`, or `{}` if that is meant", copied, actual))
          .fix(field, copied)
          .fix(field, actual);

  // Nothing shows which of the two was meant.
  if (!is_customary(*in_unix)) {
    found.severity = diagnostics::Severity::Note;
  }
}

void add_cron_fix(const EvaluatedText& frequency, diagnostics::Diagnostic& found) {
  std::vector<std::string> fields =
      absl::StrSplit(frequency.word(), absl::ByAnyChar(" \t"), absl::SkipEmpty());

  // A sixth field may also be a year.
  const bool has_seconds = fields.size() == 6 && fields.front() == "0";
  fields.erase(fields.begin(), fields.begin() + (has_seconds ? 1 : 0));

  // Only Unix has a weekday 0, so the other numbers are its too.
  const std::optional<Weekdays> days = parse_unix_weekdays(fields.back());
  if (days && !is_cron(absl::StrJoin(fields, " "))) {
    fields.back() = by_name(*days);
  }

  if (const std::string mended = absl::StrJoin(fields, " "); is_cron(mended)) {
    found.help(fmt::format("write `{}`", mended))
        .fix(frequency.word(), mended,
             has_seconds ? diagnostics::Safety::Unsafe : diagnostics::Safety::Safe);
  }
}

}  // namespace pwc::frontend::oozie::coordinator
