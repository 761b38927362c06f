#include "compiler/frontend/oozie/coordinator/times.h"

#include <array>
#include <charconv>
#include <cstdlib>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

constexpr unsigned last_year = 9999;

std::optional<unsigned> take_number(std::string_view& text) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);

  text.remove_prefix(end - text.begin());
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

std::optional<std::int64_t> parse_suffix(std::string_view suffix) {
  if (suffix == "Z") {
    return 0;
  }
  if (suffix.size() != 5 || (suffix[0] != '+' && suffix[0] != '-')) {
    return std::nullopt;
  }

  std::string_view digits = suffix.substr(1);
  const std::optional<unsigned> number = take_number(digits);
  if (!number || !digits.empty() || *number / 100 > 23 || *number % 100 > 59) {
    return std::nullopt;
  }

  const std::int64_t seconds = (*number / 100 * 60 + *number % 100) * time::seconds_per_minute;
  return suffix[0] == '-' ? -seconds : seconds;
}

// Other programs write a time with a space or with seconds, and may leave out its end.
void add_time_fix(const std::string& written, diagnostics::Diagnostic& found) {
  constexpr std::size_t date_size = 10;
  constexpr std::size_t time_size = 16;
  if (written.size() != date_size && written.size() < time_size) {
    return;
  }

  std::string mended = written.size() == date_size ? written + "T00:00" : written;
  std::string suffix = absl::AsciiStrToUpper(mended.substr(time_size));
  mended.resize(time_size);
  mended[date_size] = mended[date_size] == ' ' ? 'T' : mended[date_size];

  suffix.erase(0, suffix.starts_with(":00") ? 3 : 0);
  if (suffix.size() == 6 && suffix[3] == ':') {
    suffix.erase(3, 1);
  }

  // A time with no offset may be a local one.
  const auto safety = suffix.empty() ? diagnostics::Safety::Unsafe : diagnostics::Safety::Safe;
  mended += suffix.empty() ? "Z" : suffix;
  if (parse_timestamp(mended)) {
    found.fix(written, mended, safety);
  }
}

}  // namespace

std::string ProcessingZone::format(time::Instant time) const {
  std::string text = time::format_instant(time + offset);
  text.pop_back();
  return text + suffix;
}

std::string ProcessingZone::name() const {
  return suffix == "Z" ? "UTC" : "GMT" + time::format_offset(offset, ":");
}

// As in Java, a field need not be padded.
std::optional<Timestamp> parse_timestamp(std::string_view text) {
  constexpr std::string_view separators = "--T:";
  std::array<unsigned, 5> fields{};

  for (std::size_t index = 0; index < fields.size(); ++index) {
    const std::optional<unsigned> number = take_number(text);
    if (!number || (index < separators.size() && !text.starts_with(separators[index]))) {
      return std::nullopt;
    }

    fields[index] = *number;
    text.remove_prefix(index < separators.size() ? 1 : 0);
  }

  const auto [year, month, day_of_month, hour, minute] = fields;
  const std::optional<time::Day> day = time::to_day(year, month, day_of_month);
  const std::optional<std::int64_t> offset = parse_suffix(text);
  if (!day || !offset || year == 0 || year > last_year || hour > 23 || minute > 59) {
    return std::nullopt;
  }

  const time::WallTime wall = *day * time::seconds_per_day + hour * time::seconds_per_hour +
                              minute * time::seconds_per_minute;
  return Timestamp{wall - *offset, {*offset, std::string(text)}};
}

std::optional<Timestamp> read_timestamp(const EvaluatedText& evaluated, ApplicationReader& reader) {
  if (!evaluated.is_known()) {
    return std::nullopt;
  }

  std::optional<Timestamp> timestamp = parse_timestamp(evaluated.word());
  if (!timestamp) {
    diagnostics::Diagnostic& found =
        reader
            .report(diagnostics::rules::invalid_value, evaluated,
                    fmt::format("`{}` is not a time", evaluated.word()))
            .help("Oozie's form is `2025-01-31T09:00Z`, with no seconds");
    add_time_fix(evaluated.word(), found);
    return std::nullopt;
  }

  timestamp->processing_zone.location = evaluated.origin();
  return timestamp;
}

std::optional<time::Instant> read_time(const EvaluatedText& evaluated,
                                       const ProcessingZone& processing_zone,
                                       ApplicationReader& reader) {
  const std::optional<Timestamp> timestamp = read_timestamp(evaluated, reader);
  if (!timestamp) {
    return std::nullopt;
  }

  if (processing_zone.location.has_place() &&
      timestamp->processing_zone.suffix != processing_zone.suffix) {
    reader
        .report(diagnostics::rules::mixed_offsets, evaluated,
                fmt::format("`{}` is not written in {}, as `start` is", evaluated.word(),
                            processing_zone.name()))
        .note(processing_zone.location,
              "an Oozie server accepts only one offset, its processing zone")
        .help(fmt::format("the same instant is `{}`", processing_zone.format(timestamp->instant)))
        .fix(evaluated.word(), processing_zone.format(timestamp->instant));
  }
  return timestamp->instant;
}

}  // namespace pwc::frontend::oozie::coordinator
