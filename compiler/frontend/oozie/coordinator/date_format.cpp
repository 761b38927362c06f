#include "compiler/frontend/oozie/coordinator/date_format.h"

#include <algorithm>
#include <span>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

namespace pwc::frontend::oozie::coordinator {
namespace {

constexpr std::string_view pattern_letters = "GyYMLwWDdFEuaHkKhmsSzZX";
constexpr std::size_t max_field_width = 64;

// Two quotes in a row stand for one, inside quotes or out.
std::string without_quotes(std::string_view source) {
  std::string text;

  for (std::size_t index = 0; index < source.size(); ++index) {
    if (source[index] != '\'') {
      text += source[index];
    } else if (source.substr(index).starts_with("''")) {
      text += source[++index];
    }
  }
  return text;
}

class FieldWriter {
 public:
  FieldWriter(ir::Program& program, ir::Number instant, const ProcessingZone& processing_zone)
      : algebra_(program.algebra()),
        texts_(program.texts()),
        processing_zone_(processing_zone),
        wall_(algebra_.add(instant, processing_zone.offset)),
        day_(algebra_.day_of(wall_)) {}

  ir::Text write(char letter, int width) {
    switch (letter) {
      case 'G':
        return "AD";
      case 'y':
        return write_year(day_, width);
      case 'Y':
        return write_year(end_of_week(), width);
      case 'M':
      case 'L':
        return width < 3 ? texts_.digits(algebra_.month(day_), width)
                         : write_name(algebra_.subtract(algebra_.month(day_), 1), time::month_names,
                                      width);
      case 'E':
        return write_name(algebra_.weekday(day_), time::day_names, width);
      case 'a':
        return texts_.choice(algebra_.divide(algebra_.hour(wall_), 12), {"AM", "PM"});
      case 'z':
        return width > 3 && processing_zone_.suffix == "Z" ? "Coordinated Universal Time"
                                                           : processing_zone_.name();
      case 'Z':
        return time::format_offset(processing_zone_.offset, "");
      case 'X':
        return write_iso_offset(width);
      default:
        return texts_.digits(number(letter), width);
    }
  }

 private:
  ir::Number number(char letter) {
    switch (letter) {
      case 'w':
        return week_of(algebra_.day_of_year(end_of_week()));
      case 'W':
        return week_of(algebra_.add(algebra_.day_of_month(day_), days_left_in_week()));
      case 'D':
        return algebra_.day_of_year(day_);
      case 'd':
        return algebra_.day_of_month(day_);
      case 'F':
        return week_of(algebra_.day_of_month(day_));
      case 'u':
        return from_one(algebra_.weekday(day_), 7);
      case 'H':
        return algebra_.hour(wall_);
      case 'k':
        return from_one(algebra_.hour(wall_), 24);
      case 'K':
        return algebra_.modulo(algebra_.hour(wall_), 12);
      case 'h':
        return from_one(algebra_.hour(wall_), 12);
      case 'm':
        return algebra_.minute(wall_);
      default:
        // Oozie's times have no seconds.
        return 0;
    }
  }

  // Weeks start on Sunday and week 1 holds 1 January, so a week belongs to its Saturday's year.
  ir::Number days_left_in_week() { return algebra_.subtract(6, algebra_.weekday(day_)); }

  ir::Number end_of_week() { return algebra_.add(day_, days_left_in_week()); }

  ir::Number week_of(ir::Number ordinal) { return algebra_.divide(algebra_.add(ordinal, 6), 7); }

  // The result runs from 1 to `cycle`, and 0 becomes the last.
  ir::Number from_one(ir::Number number, int cycle) {
    return algebra_.add(algebra_.modulo(algebra_.add(number, cycle - 1), cycle), 1);
  }

  ir::Text write_year(ir::Number day, int width) {
    const ir::Number year = algebra_.year(day);
    return texts_.digits(width == 2 ? algebra_.modulo(year, 100) : year, width);
  }

  ir::Text write_name(ir::Number index, std::span<const std::string_view> names, int width) {
    std::vector<ir::Text> options;
    options.reserve(names.size());
    for (const std::string_view name : names) {
      options.emplace_back(std::string(width > 3 ? name : name.substr(0, 3)));
    }
    return texts_.choice(index, options);
  }

  std::string write_iso_offset(int width) const {
    if (processing_zone_.offset == 0) {
      return "Z";
    }

    const std::string offset = time::format_offset(processing_zone_.offset, width == 3 ? ":" : "");
    return width == 1 ? offset.substr(0, 3) : offset;
  }

  ir::Algebra& algebra_;
  ir::Texts& texts_;
  const ProcessingZone& processing_zone_;
  ir::Number wall_;
  ir::Number day_;
};

[[noreturn]] void refuse_pattern(std::string_view pattern, const std::string& fault) {
  throw el::EvaluationError{fmt::format("the date pattern `{}` has {}", pattern, fault),
                            std::string(pattern),
                            "letters that are meant as text go between single quotes"};
}

std::size_t literal_length(std::string_view rest, std::string_view pattern) {
  bool is_quoted = false;
  std::size_t length = 0;

  for (; length < rest.size() && (is_quoted || !absl::ascii_isalpha(rest[length])); ++length) {
    is_quoted = is_quoted != (rest[length] == '\'');
  }
  if (is_quoted) {
    refuse_pattern(pattern, "a quote that is never closed");
  }
  return length;
}

}  // namespace

std::vector<PatternPart> split_pattern(std::string_view pattern) {
  std::vector<PatternPart> parts;

  for (std::string_view rest = pattern; !rest.empty();
       rest.remove_prefix(parts.back().source.size())) {
    const char letter = rest.front();
    if (!absl::ascii_isalpha(letter)) {
      parts.push_back({rest.substr(0, literal_length(rest, pattern))});
      continue;
    }

    const std::string_view run = rest.substr(0, rest.find_first_not_of(letter));
    if (pattern_letters.find(letter) == std::string_view::npos ||
        run.size() > (letter == 'X' ? 3 : max_field_width)) {
      refuse_pattern(pattern, fmt::format("`{}`, which is no field", run));
    }
    parts.push_back({run, letter});
  }
  return parts;
}

ir::Text format_time(ir::Program& program, ir::Number instant, std::string_view pattern,
                     const ProcessingZone& processing_zone) {
  FieldWriter writer(program, instant, processing_zone);
  ir::Text text;

  for (const PatternPart& part : split_pattern(pattern)) {
    text.append(part.letter == 0 ? without_quotes(part.source)
                                 : writer.write(part.letter, static_cast<int>(part.source.size())));
  }
  return text;
}

}  // namespace pwc::frontend::oozie::coordinator
