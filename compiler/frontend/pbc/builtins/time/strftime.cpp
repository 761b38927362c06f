#include "compiler/frontend/pbc/builtins/time/strftime.h"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>

#include "compiler/frontend/pbc/builtins/time/zones.h"

namespace pwc::frontend::pbc::dates {
namespace {

constexpr int max_width = UINT8_MAX;

// A directive is made of `%`, flags, a width, colons or a modifier, and a letter.
struct Directive {
  std::string_view written;

  // The letter is 0 if the directive is cut short, or if what comes before the letter does not suit
  // it.
  char letter = 0;

  char pad = 0;
  int width = 0;
  int colons = 0;
  bool is_unpadded = false;
  bool is_upper = false;
  bool changes_case = false;
};

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

Directive read_directive(std::string_view format) {
  Directive directive;
  std::size_t position = 1;
  const auto next = [&] { return position < format.size() ? format[position] : '\0'; };

  for (; is_one_of(next(), "-0^#_"); ++position) {
    directive.is_unpadded |= next() == '-';
    directive.is_upper |= next() == '^';
    directive.changes_case |= next() == '#';
    if (is_one_of(next(), "0_")) {
      directive.pad = next() == '0' ? '0' : ' ';
    }
  }
  for (; is_one_of(next(), "0123456789"); ++position) {
    directive.width = std::min(directive.width * 10 + (next() - '0'), max_width + 1);
  }
  for (; next() == ':'; ++position) {
    ++directive.colons;
  }

  std::string_view suitable;
  if (directive.colons > 0) {
    suitable = directive.colons <= 3 ? "z" : ":";
  } else if (is_one_of(next(), "EO")) {
    suitable = next() == 'E' ? "cCxXyY" : "deHkIlmMSuUVwWy";
    ++position;
  }

  if (position < format.size() && (suitable.empty() || is_one_of(next(), suitable))) {
    directive.letter = format[position++];
  }
  directive.written = format.substr(0, position);
  return directive;
}

// What follows such a text could become part of a directive.
bool ends_within_directive(std::string_view format) {
  while (format.find('%') != std::string_view::npos) {
    format.remove_prefix(format.find('%'));

    const Directive directive = read_directive(format);
    format.remove_prefix(directive.written.size());
    if (directive.letter == 0 && format.empty()) {
      return true;
    }
  }
  return false;
}

bool has_inert_holes(const ir::Text& format) {
  for (std::size_t index = 0; index < format.holes().size(); ++index) {
    if (!std::holds_alternative<plan::Digits>(format.holes()[index].piece) ||
        ends_within_directive(format.literal_before(index))) {
      return false;
    }
  }
  return true;
}

struct Field {
  Number number;
  int width = 2;
  char pad = '0';
};

class Formatter {
 public:
  Formatter(Machine& machine, const Value& moment)
      : machine_(machine), algebra_(machine.algebra()), moment_(moment) {}

  ir::Text format(std::string_view format, bool is_upper = false) {
    ir::Text text;

    for (std::size_t start = format.find('%'); start != std::string_view::npos;
         start = format.find('%')) {
      Directive directive = read_directive(format.substr(start));
      directive.is_upper |= is_upper;

      if (directive.width > max_width) {
        machine_.refuse("a field of `strftime` may be at most 255 wide");
      }
      machine_.spend(1);
      machine_.reserve_bytes(text.bytes(), directive.width);

      text.append_literal(format.substr(0, start)).append(convert(directive));
      format.remove_prefix(start + directive.written.size());
    }

    text.append_literal(format);
    return text;
  }

 private:
  ir::Text convert(const Directive& directive) {
    std::optional<Field> field = day_field(directive.letter);
    if (!field) {
      field = clock_field(directive.letter);
    }
    if (!field) {
      return words(directive);
    }

    const int width = directive.width > 0 ? directive.width : field->width;
    return machine_.texts().digits(field->number, directive.is_unpadded ? 0 : width,
                                   directive.pad != 0 ? directive.pad : field->pad);
  }

  std::optional<Field> day_field(char letter) {
    switch (letter) {
      case 'Y':
        return Field{algebra_.year(day()), 4};
      case 'C':
        return Field{algebra_.divide(algebra_.year(day()), 100)};
      case 'y':
        return Field{algebra_.modulo(algebra_.year(day()), 100)};
      case 'm':
        return Field{algebra_.month(day())};
      case 'd':
        return Field{algebra_.day_of_month(day())};
      case 'e':
        return Field{algebra_.day_of_month(day()), 2, ' '};
      case 'j':
        return Field{algebra_.day_of_year(day()), 3};
      case 'w':
        return Field{algebra_.weekday(day()), 1};
      case 'u':
        return Field{day_of_week(algebra_, day()), 1};
      case 'G':
        return Field{week_year(algebra_, day()), 4};
      case 'g':
        return Field{algebra_.modulo(week_year(algebra_, day()), 100)};
      case 'V':
        return Field{week_of_year(algebra_, day())};
      case 'U':
        return Field{week_from(algebra_, day(), 0)};
      case 'W':
        return Field{week_from(algebra_, day(), 1)};
      default:
        return std::nullopt;
    }
  }

  std::optional<Field> clock_field(char letter) {
    switch (letter) {
      case 'H':
        return Field{hour()};
      case 'k':
        return Field{hour(), 2, ' '};
      case 'I':
        return Field{hour_on_dial()};
      case 'l':
        return Field{hour_on_dial(), 2, ' '};
      case 'M':
        return Field{algebra_.minute(wall_of(machine_, moment_))};
      case 'S':
        return Field{algebra_.second(wall_of(machine_, moment_))};
      case 's':
        return Field{instant_of(machine_, moment_), 1};
      case 'Q':
        return is_date(moment_) ? std::optional(Field{milliseconds(), 1}) : std::nullopt;
      default:
        return std::nullopt;
    }
  }

  ir::Text words(const Directive& directive) {
    constexpr std::array<std::string_view, 2> upper_halves = {"AM", "PM"};
    constexpr std::array<std::string_view, 2> lower_halves = {"am", "pm"};

    switch (directive.letter) {
      case 'A':
      case 'a':
        return name(directive, algebra_.weekday(day()), day_names);
      case 'B':
      case 'b':
      case 'h':
        return name(directive, algebra_.subtract(algebra_.month(day()), 1), month_names);
      case 'p':
        return name(directive, algebra_.divide(hour(), 12), upper_halves);
      case 'P':
        return name(directive, algebra_.divide(hour(), 12), lower_halves);
      case 'L':
        return fraction(directive.width > 0 ? directive.width : 3);
      case 'N':
        return fraction(directive.width > 0 ? directive.width : 9);
      case 'z':
        return offset(directive);
      case 'Z':
        return zone(directive);
      case 'n':
        return padded(directive, "\n");
      case 't':
        return padded(directive, "\t");
      case '%':
        return padded(directive, "%");
      default:
        return combination(directive);
    }
  }

  ir::Text name(const Directive& directive, Number index, std::span<const std::string_view> names) {
    const bool is_short = is_one_of(directive.letter, "abh");

    std::vector<ir::Text> options;
    for (const std::string_view whole : names) {
      const std::string_view word = is_short ? whole.substr(0, abbreviation_size) : whole;
      options.emplace_back(padded(directive, cased(directive, word)));
    }
    return machine_.texts().choice(index, options);
  }

  ir::Text combination(Directive directive) {
    const std::string_view expansion = expansion_of(directive.letter);
    if (expansion.empty() || (directive.letter == '+' && is_time(moment_))) {
      return std::string(directive.written);
    }

    ir::Text text = format(expansion, directive.is_upper || directive.letter == 'v');
    if (directive.width == 0) {
      return text;
    }

    // Only the year's length could vary.
    if (!is_within(machine_, algebra_.year(day()), 0, 9999)) {
      refuse_distant(machine_);
    }
    const std::size_t size = Formatter(machine_, Date{0}).format(expansion).literals().size();
    directive.is_unpadded &= is_date(moment_);
    return padding(directive, size) + text;
  }

  std::string fraction(int places) const {
    std::string digits = std::to_string(nanoseconds_per_second + nanoseconds_of(moment_)).substr(1);
    digits.resize(places, '0');
    return digits;
  }

  ir::Text zone(const Directive& directive) {
    ir::Text text;
    if (is_date(moment_)) {
      text = format("%:z");
    } else if (const Value known = zone_name(machine_, *moment_.as<Time>()); !known.is_nil()) {
      text = known.as<String>()->text;
    }

    if (directive.written == "%Z" || text == ir::Text()) {
      return text;
    }
    return padded(directive, cased(directive, machine_.witness().pin(text)));
  }

  ir::Text offset(const Directive& directive) {
    Number seconds = offset_of(machine_, moment_);
    if (directive.written.size() > 2 + static_cast<std::size_t>(directive.colons) ||
        directive.colons == 3) {
      seconds = machine_.witness().pin(seconds);
    }

    const Number size = algebra_.maximum(seconds, algebra_.subtract(0, seconds));
    int colons = directive.colons;
    if (colons == 3 && machine_.witness().pin(size) % time::seconds_per_minute == 0) {
      colons = machine_.witness().pin(size) % time::seconds_per_hour == 0 ? -1 : 1;
    }

    ir::Texts& texts = machine_.texts();
    ir::Text rest;
    if (colons >= 0) {
      rest.append_literal(colons > 0 ? ":" : "").append(texts.digits(algebra_.minute(size), 2));
    }
    if (colons >= 2) {
      rest.append_literal(":").append(texts.digits(algebra_.second(size), 2));
    }

    const int room = directive.width - static_cast<int>(rest.literals().size());
    return signed_hours(directive, seconds, algebra_.divide(size, time::seconds_per_hour), room) +
           rest;
  }

  // With a flag or a width, the offset has been pinned.
  ir::Text signed_hours(const Directive& directive, Number seconds, Number hours, int room) {
    ir::Texts& texts = machine_.texts();

    const bool is_utc = is_time(moment_) && moment_.as<Time>()->kind == Time::Kind::Utc;
    const Number is_west = is_utc && directive.is_unpadded ? 1 : algebra_.less(seconds, 0);
    const ir::Text sign = texts.choice(is_west, {"+", "-"});
    const int width = std::max(room - 1, directive.is_unpadded && is_date(moment_) ? 1 : 2);

    if (directive.pad != ' ') {
      return sign + texts.digits(hours, width);
    }
    const int spaces = width - (machine_.witness().pin(hours) < 10 ? 1 : 2);
    return std::string(std::max(spaces, 0), ' ') + sign + texts.digits(hours);
  }

  static std::string cased(const Directive& directive, std::string_view word) {
    std::string text(word);

    if (directive.changes_case && is_one_of(directive.letter, "pZ")) {
      std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
      return text;
    }
    return directive.is_upper || directive.changes_case ? upper_case(text) : text;
  }

  static std::string padding(const Directive& directive, std::size_t size) {
    const std::size_t width = directive.is_unpadded ? 0 : directive.width;
    std::string text(width - std::min(width, size), directive.pad != 0 ? directive.pad : ' ');
    return text;
  }

  static std::string padded(const Directive& directive, const std::string& word) {
    return padding(directive, word.size()) + word;
  }

  Number day() { return day_of(machine_, moment_); }

  Number hour() { return algebra_.hour(wall_of(machine_, moment_)); }

  Number hour_on_dial() { return algebra_.add(algebra_.modulo(algebra_.add(hour(), 11), 12), 1); }

  Number milliseconds() {
    return algebra_.add(algebra_.multiply(instant_of(machine_, moment_), 1000),
                        nanoseconds_of(moment_) / 1'000'000);
  }

  Machine& machine_;
  ir::Algebra& algebra_;
  Value moment_;
};

}  // namespace

ir::Text format_moment(Machine& machine, const Value& moment, const ir::Text& format) {
  Formatter formatter(machine, moment);
  machine.spend(std::ssize(format.literals()) / 16);

  if (!has_inert_holes(format)) {
    return format_moment(machine, moment, machine.witness().pin(format));
  }

  // Date prints such a directive as it stands.
  const std::string_view tail = format.literal_before(format.holes().size());
  if (is_time(moment) && ends_within_directive(tail) && !is_one_of(tail.back(), ":EO")) {
    machine.raise("ArgumentError", "invalid format: " + format);
  }

  ir::Text text = formatter.format(format.literal_before(0));
  for (std::size_t index = 0; index < format.holes().size(); ++index) {
    text.append_hole(format.holes()[index].piece);
    text.append(formatter.format(format.literal_before(index + 1)));
    machine.reserve_bytes(text.literals().size(), 0);
  }
  return text;
}

std::string_view expansion_of(char directive) {
  switch (directive) {
    case 'F':
      return "%Y-%m-%d";
    case 'D':
    case 'x':
      return "%m/%d/%y";
    case 'T':
    case 'X':
      return "%H:%M:%S";
    case 'R':
      return "%H:%M";
    case 'r':
      return "%I:%M:%S %p";
    case 'c':
      return "%a %b %e %H:%M:%S %Y";
    case 'v':
      return "%e-%b-%Y";
    case '+':
      return "%a %b %e %H:%M:%S %Z %Y";
    default:
      return {};
  }
}

}  // namespace pwc::frontend::pbc::dates
