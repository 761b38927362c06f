#include "compiler/frontend/pbc/builtins/time/parse.h"

#include <algorithm>

#include "compiler/frontend/pbc/builtins/time/zones.h"

namespace pwc::frontend::pbc::dates {
namespace {

bool could_hold_date(std::string_view shape) {
  const std::string upper = upper_case(shape);
  const auto is_mentioned = [&](std::string_view name) {
    return upper.find(upper_case(name.substr(0, abbreviation_size))) != std::string::npos;
  };

  return is_mentioned("0") || std::ranges::any_of(month_names, is_mentioned) ||
         std::ranges::any_of(day_names, is_mentioned);
}

class FreeParser {
 public:
  explicit FreeParser(Scanner& scanner)
      : scanner_(scanner), machine_(scanner.machine()), algebra_(machine_.algebra()) {}

  Fields parse() {
    scanner_.take_spaces();
    if (scanner_.take_name(day_names)) {
      skip_punctuation();
    }

    if (scanner_.digits_ahead() == 0) {
      read_month_first();
    } else if (scanner_.digits_ahead() <= 2) {
      read_short_number_first();
    } else if (scanner_.digits_ahead() == 4) {
      read_year_first();
    } else {
      read_compact();
    }

    if (!fields_.week && !fields_.day_of_year) {
      read_time();
    }
    scanner_.take_spaces();
    expect(scanner_.at_end());
    return fields_;
  }

 private:
  void expect(bool is_understood) const {
    if (!is_understood) {
      machine_.refuse("pwc does not guess at the meaning of this date",
                      "write it as \"2015-04-01 04:30:00\", or give its format to `strptime`");
    }
  }

  // A number takes a whole run of digits.
  Number number(std::size_t least, std::size_t most) {
    const std::size_t count = scanner_.digits_ahead();
    expect(least <= count && count <= most);
    return scanner_.take_number(count);
  }

  Number named_month() {
    const std::optional<std::int64_t> index = scanner_.take_name(month_names);
    expect(index.has_value());

    // September may be shortened to "Sept".
    scanner_.take("T");
    return index.value_or(0) + 1;
  }

  void skip_punctuation() {
    scanner_.take(".");
    scanner_.take(",");
    scanner_.take_spaces();
  }

  void skip_ordinal_suffix() {
    constexpr std::array<std::string_view, 4> suffixes = {"st", "nd", "rd", "th"};
    scanner_.take_name(suffixes);
  }

  // The forms are "April 1st, 2015", "Apr 2015" and "Apr  1 04:30:00 UTC 2015".
  void read_month_first() {
    fields_.month = named_month();
    skip_punctuation();

    if (scanner_.digits_ahead() != 4) {
      fields_.day = number(1, 2);
      skip_ordinal_suffix();
      skip_punctuation();
    }
    if (is_at_clock()) {
      read_clock();
      scanner_.take_spaces();
    }
    read_final_year();
  }

  void read_final_year() {
    if (scanner_.at_end()) {
      refuse_incomplete(machine_);
    }
    fields_.year = number(4, 4);
  }

  // The forms are "1 April 2015", "01-Apr-2015", "01/04/2015" and "15-04-01".
  void read_short_number_first() {
    if (is_at_clock()) {
      refuse_incomplete(machine_);
    }

    const Number first = number(1, 2);
    const std::string_view rest = scanner_.shape();
    const std::string_view separator = rest.substr(0, 1);

    if (rest.size() > 1 && rest[1] == '0' && scanner_.take_one_of("-/.")) {
      fields_.month = number(1, 2);
      expect(scanner_.take(separator));

      const bool ends_in_year = scanner_.digits_ahead() == 4;
      fields_.year = ends_in_year ? number(4, 4) : year_of_two_digits(algebra_, first);
      fields_.day = ends_in_year ? first : number(1, 2);
      return;
    }

    fields_.day = first;
    skip_ordinal_suffix();
    const bool is_joined = scanner_.take_one_of("-/");
    scanner_.take_spaces();

    fields_.month = named_month();
    if (is_joined) {
      expect(scanner_.take(separator));
    } else {
      skip_punctuation();
    }
    read_final_year();
  }

  // The forms are "2015-04-01", "2015/4/1", "2015/04", "2015-Apr-01", "2015-091" and "2015-W14-3".
  void read_year_first() {
    const Number year = number(4, 4);
    const std::string_view separator = scanner_.shape().substr(0, 1);
    expect(scanner_.take_one_of("-/."));

    if (separator == "-" && scanner_.take("W")) {
      read_week(year);
      return;
    }

    fields_.year = year;
    if (separator == "-" && scanner_.digits_ahead() == 3) {
      fields_.day_of_year = number(3, 3);
      return;
    }

    const bool is_named = separator == "-" && scanner_.digits_ahead() == 0;
    fields_.month = is_named ? named_month() : number(1, 2);

    if (scanner_.take(separator)) {
      fields_.day = number(1, 2);
    } else if (separator != "/") {
      // Ruby reads "2015-04" as month 20, day 15 and a zone.
      expect(separator == "-" && !is_named && scanner_.at_end());
      expect(is_within(machine_, year, 1300, 9999));
      fields_.month = algebra_.divide(year, 100);
    }
  }

  void read_week(Number year) {
    fields_.week_year = year;
    fields_.week = number(2, 2);

    if (scanner_.take("-")) {
      fields_.weekday = number(1, 1);
      expect(is_within(machine_, *fields_.weekday, 1, 7));
    }
  }

  // The forms are "150401", "2015091", "20150401", "201504010430" and "20150401T043000Z".
  void read_compact() {
    const std::size_t count = scanner_.digits_ahead();
    expect(count == 7 || (count >= 6 && count <= 14 && count % 2 == 0));

    fields_.year = count == 6 ? year_of_two_digits(algebra_, scanner_.take_number(2))
                              : scanner_.take_number(4);
    if (count == 7) {
      fields_.day_of_year = scanner_.take_number(3);
      return;
    }

    fields_.month = scanner_.take_number(2);
    fields_.day = scanner_.take_number(2);

    // Ruby takes a comma here for a decimal mark.
    expect(!scanner_.shape().starts_with(','));
    if (count <= 8) {
      skip_to_time();
    }
    if (scanner_.digits_ahead() > 0 && (count > 8 || !is_at_clock())) {
      read_compact_clock();
    }
  }

  void read_compact_clock() {
    expect(scanner_.digits_ahead() % 2 == 0 && scanner_.digits_ahead() <= 6);

    for (Number* field : {&fields_.hour, &fields_.minute, &fields_.second}) {
      if (scanner_.digits_ahead() > 0) {
        *field = scanner_.take_number(2);
      }
    }

    has_clock_ = true;
    scanner_.take_spaces();
    fields_.zone = scanner_.take_zone();
    expect(fields_.zone.empty() || fields_.zone == "Z" || numeric_offset(fields_.zone));
  }

  bool is_at_clock() const {
    return scanner_.shape().starts_with("0:0") || scanner_.shape().starts_with("00:0");
  }

  // The result says whether the time is set off by blanks alone. To Ruby, an underscore is a blank.
  bool skip_to_time() {
    if (scanner_.shape().starts_with("T0") || scanner_.shape().starts_with("t0")) {
      scanner_.take("T");
      return false;
    }

    const bool has_comma = scanner_.take(",");
    const bool has_underscore = scanner_.take("_");
    return (scanner_.take_spaces() || has_underscore) && !has_comma;
  }

  void read_time() {
    if (has_clock_) {
      return;
    }

    const bool is_set_off = skip_to_time();
    if (is_at_clock()) {
      read_clock();
    } else if (is_set_off && fields_.day && scanner_.digits_ahead() > 0) {
      fields_.hour = number(1, 2);
      expect(is_within(machine_, fields_.hour, 0, 24));
      read_half_of_day();
    }
  }

  // The forms are "4:30", "04:30:00.5 pm" and "04:30:00+09:00".
  void read_clock() {
    has_clock_ = true;

    fields_.hour = number(1, 2);
    scanner_.take(":");
    fields_.minute = number(1, 2);

    if (scanner_.take(":")) {
      fields_.second = number(1, 2);
      if (scanner_.take_one_of(".,")) {
        fields_.nanoseconds = scanner_.take_nanoseconds(scanner_.digits_ahead());
      }
    }

    read_half_of_day();
    fields_.zone = scanner_.take_zone();
  }

  void read_half_of_day() {
    constexpr std::array<std::string_view, 2> halves = {"am", "pm"};
    scanner_.take_spaces();

    if (scanner_.letters_ahead() != 2) {
      return;
    }
    if (const std::optional<std::int64_t> half = scanner_.take_name(halves)) {
      fields_.hour = algebra_.add(algebra_.modulo(fields_.hour, 12), 12 * *half);
      scanner_.take_spaces();
    }
  }

  Scanner& scanner_;
  Machine& machine_;
  ir::Algebra& algebra_;
  Fields fields_;
  bool has_clock_ = false;
};

}  // namespace

std::optional<Fields> parse_freely(Scanner& scanner) {
  if (!could_hold_date(scanner.shape())) {
    return std::nullopt;
  }
  return FreeParser(scanner).parse();
}

Number year_of_two_digits(ir::Algebra& algebra, Number digits) {
  return algebra.add(algebra.add(digits, 1900), algebra.multiply(algebra.less(digits, 69), 100));
}

}  // namespace pwc::frontend::pbc::dates
