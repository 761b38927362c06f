// Patriot has its own kind of cron, in which a step keeps every n-th value of the list before it.

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/calendar/calendar.h"
#include "compiler/frontend/pbc/rules/rules.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::string_view directive = "#interval";
constexpr std::string_view month_end = "end_of_every_month";

struct CronField {
  std::string_view name;

  // `*` stands for `first` to `last`, and no value above `highest` may be written.
  int first;
  int last;
  int highest;

  // Each value from `first` has a name of three letters.
  std::string_view value_names;
};

constexpr std::array<CronField, 5> cron_fields{{
    {"minute", 0, 59, 59},
    {"hour", 0, 23, 24},
    {"day of the month", 1, 31, 31},
    {"month", 1, 12, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    {"weekday", 0, 6, 7, "sunmontuewedthufrisat"},
}};

// The line is not a schedule. It has been reported.
struct BadInterval {};

std::vector<std::string_view> split_on(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const absl::string_view part :
       absl::StrSplit(absl::string_view(text.data(), text.size()), separator)) {
    parts.emplace_back(part.data(), part.size());
  }
  return parts;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (const std::string_view between_spaces : split_on(text, ' ')) {
    for (const std::string_view word : split_on(between_spaces, '\t')) {
      if (!word.empty()) {
        words.push_back(word);
      }
    }
  }
  return words;
}

std::optional<int> whole_number(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::uint64_t as_bits(const std::set<int>& values) {
  std::uint64_t bits = 0;
  for (const int value : values) {
    bits |= std::uint64_t{1} << value;
  }
  return bits;
}

class IntervalReader {
 public:
  IntervalReader(const source::Files& files, source::FileId file, diagnostics::Diagnostics& out)
      : text_(files[file].text), file_(file), out_(out) {}

  Calendar read(std::string_view line) {
    Calendar calendar{.place = location_of(line)};
    const std::vector<std::string_view> words = words_of(line.substr(directive.size()));

    if (words.size() == 1 && words.front() == month_end) {
      calendar.days.is_month_end_only = true;
    } else if (words.size() == cron_fields.size()) {
      calendar.times = read_times(words[0], words[1]);
      calendar.days = read_days(words);
    } else if (!words.empty()) {
      reject_fields(line, words);
    }
    return calendar;
  }

  source::Location location_of(std::string_view part) const {
    const auto begin = static_cast<std::uint32_t>(part.data() - text_.data());
    return {file_, begin, static_cast<std::uint32_t>(begin + part.size())};
  }

 private:
  [[noreturn]] void reject(std::string_view part, std::string message, std::string help = "") {
    auto& finding =
        out_.report(diagnostics::rules::invalid_interval, location_of(part), std::move(message));
    if (!help.empty()) {
      finding.help(std::move(help));
    }
    throw BadInterval{};
  }

  diagnostics::Diagnostic& warn(std::string_view part, std::string message, std::string help) {
    return out_
        .report(diagnostics::rules::misleading_interval, location_of(part), std::move(message))
        .help(std::move(help));
  }

  [[noreturn]] void reject_fields(std::string_view line,
                                  const std::vector<std::string_view>& words) {
    const auto comment =
        std::ranges::find_if(words, [](auto word) { return word.starts_with('#'); });
    if (comment != words.end()) {
      reject({comment->begin(), line.end()}, "an `#interval` line cannot end in a comment",
             "move it to the next line");
    }

    reject(line, fmt::format("`#interval` takes five fields, and this has {}", words.size()),
           fmt::format("write `#interval MINUTE HOUR DAY MONTH WEEKDAY`, or `#interval {}`",
                       month_end));
  }

  std::vector<std::int32_t> read_times(std::string_view minute_field, std::string_view hour_field) {
    const std::set<int> minutes = read_field(minute_field, cron_fields[0]);
    const std::set<int> hours = read_field(hour_field, cron_fields[1]);

    std::vector<std::int32_t> times;
    for (const int hour : hours) {
      for (const int minute : minutes) {
        times.push_back((hour * 60 + minute) * 60);
      }
    }

    if (times.back() > time::seconds_per_day) {
      reject(hour_field, "hour 24 is the next midnight, and takes only minute 0");
    }
    return times;
  }

  DayRule read_days(const std::vector<std::string_view>& words) {
    DayRule days;
    const auto read_bits = [&](std::size_t index, std::uint64_t& bits) {
      if (words[index] != "*") {
        bits = as_bits(read_field(words[index], cron_fields[index]));
      }
    };
    read_bits(2, days.days_of_month);
    read_bits(3, days.months);
    read_bits(4, days.weekdays);

    constexpr std::uint64_t second_sunday = std::uint64_t{1} << 7;
    if (words[4] != "*" && (days.weekdays & second_sunday) != 0) {
      warn(words[4], "weekday 7 is Sunday in pwc, and no day at all in Patriot",
           "write 0 for Sunday");
      days.weekdays |= 1;
    }

    if (words[2] != "*" && words[4] != "*") {
      const std::string_view schedule(words.front().begin(), words.back().end());
      warn(words[2],
           fmt::format("`{}` sets a weekday, so its day of the month is ignored", schedule),
           "set one of the two, and test the other in the file with `if`");
      days.days_of_month = DayRule().days_of_month;
    }
    return days;
  }

  std::set<int> read_field(std::string_view text, const CronField& field) {
    const std::vector<std::string_view> halves = split_on(text, '/');
    const std::optional<int> step = halves.size() == 1 ? 1 : whole_number(halves.back());
    if (halves.size() > 2 || !step || *step < 1) {
      reject(text, "a step is one `/` and a number from 1");
    }

    const std::vector<int> listed = read_list(halves.front(), field);
    if (halves.size() == 2 && listed.size() == 1) {
      const std::string meant = fmt::format("{}-{}/{}", listed.front(), field.last, *step);
      warn(text,
           fmt::format("`{}` is just {}, since a step thins out the list before it", text,
                       listed.front()),
           fmt::format("write `{}`", meant))
          .fix(std::string(text), meant);
    }

    std::set<int> values;
    for (std::size_t index = 0; index < listed.size(); index += *step) {
      values.insert(listed[index]);
    }
    return values;
  }

  std::vector<int> read_list(std::string_view text, const CronField& field) {
    std::vector<int> listed;

    for (const std::string_view item : split_on(text, ',')) {
      const std::size_t dash = item.find('-');
      const bool is_all = text == "*";

      const int first = is_all ? field.first : read_value(item.substr(0, dash), field);
      int last = is_all ? field.last : first;
      if (dash != std::string_view::npos) {
        last = read_value(item.substr(dash + 1), field);
      }

      if (last < first) {
        const std::string meant = fmt::format("{}-{},{}-{}", first, field.last, field.first, last);
        out_.report(diagnostics::rules::invalid_interval, location_of(item),
                    fmt::format("the range `{}` runs backwards, and so is empty", item))
            .help(fmt::format("write `{}`", meant))
            .fix(std::string(item), meant);
        throw BadInterval{};
      }
      for (int value = first; value <= last; ++value) {
        listed.push_back(value);
      }
    }
    return listed;
  }

  int read_value(std::string_view text, const CronField& field) {
    const std::size_t position = field.value_names.find(absl::AsciiStrToLower(std::string(text)));
    if (text.size() == 3 && position != std::string_view::npos && position % 3 == 0) {
      const int value = field.first + static_cast<int>(position / 3);
      warn(text, fmt::format("`{}` is {} in pwc, and Patriot reads any name as 0", text, value),
           fmt::format("write {}", value));
      return value;
    }

    const std::optional<int> value = whole_number(text);
    if (!value || *value < field.first || *value > field.highest) {
      reject(text, fmt::format("`{}` is not a valid {}", text, field.name),
             fmt::format("write `*`, or numbers from {} to {}", field.first, field.last));
    }
    return *value;
  }

  std::string_view text_;
  source::FileId file_;
  diagnostics::Diagnostics& out_;
};

bool may_be_interval(std::string_view line) {
  return line.find("nterval") != std::string_view::npos ||
         line.find("NTERVAL") != std::string_view::npos;
}

// Such a line is a comment that was meant to be the `#interval`.
bool looks_like_interval(std::string_view line) {
  // The usual slips are of case, a colon, and the full-width space that an input method types.
  const std::string plain = absl::StrReplaceAll(absl::AsciiStrToLower(std::string(line)),
                                                {{":", " "}, {"=", " "}, {"\u3000", " "}});

  std::vector<std::string_view> words = words_of(plain);
  if (words.size() > 1 && words[0] == "#" && words[1] == directive.substr(1)) {
    words.erase(words.begin());
  } else if (words.empty() || words[0] != directive) {
    return false;
  }

  const auto is_cron = [](std::string_view word) {
    return word.find_first_not_of("0123456789*,-/") == std::string_view::npos;
  };
  return (words.size() > 1 && words[1] == month_end) ||
         (words.size() > cron_fields.size() &&
          std::all_of(words.begin() + 1, words.begin() + 4, is_cron));
}

// An obstacle keeps Patriot from seeing the `#interval` on line 1. The result is empty if there is
// none.
std::string_view obstacle_for_patriot(const source::File& file) {
  if (file.line(1).substr(directive.size()).starts_with('\t')) {
    return "the tab after it";
  }
  return file.had_byte_order_mark ? "the byte-order mark before it" : "";
}

}  // namespace

std::optional<Calendar> read_interval(const source::Files& files, source::FileId file,
                                      diagnostics::Diagnostics& out) {
  const source::File& source = files[file];
  IntervalReader reader(files, file, out);

  const std::string_view first_line = source.line(1);
  const bool has_interval =
      first_line.starts_with(directive) && words_of(first_line).front() == directive;

  Calendar calendar;
  try {
    calendar = has_interval ? reader.read(first_line) : Calendar();
  } catch (const BadInterval&) {
    return std::nullopt;
  }

  if (const std::string_view obstacle = has_interval ? obstacle_for_patriot(source) : "";
      !obstacle.empty()) {
    out.report(diagnostics::rules::misleading_interval, reader.location_of(first_line),
               "this `#interval` counts in pwc, but Patriot runs the file every day")
        .help(fmt::format("Patriot misses it because of {}", obstacle));
  }

  for (std::uint32_t number = has_interval ? 2 : 1; number <= source.line_starts.size(); ++number) {
    const std::string_view line = source.line(number);
    if (may_be_interval(line) && looks_like_interval(line)) {
      out.report(diagnostics::rules::ignored_interval, reader.location_of(line),
                 has_interval ? "this `#interval` is ignored, since line 1 has one"
                              : "this `#interval` is ignored, so the file runs every day")
          .help(
              "`#interval` counts only at the very start of line 1, spelt just so and before a "
              "space");
    }
  }
  return calendar;
}

}  // namespace pwc::frontend::pbc
