#include <algorithm>
#include <cctype>

#include "compiler/frontend/pbc/builtins/time/parse.h"
#include "compiler/frontend/pbc/builtins/time/strftime.h"

namespace pwc::frontend::pbc::dates {
namespace {

// `E`, `O` and the colons of `%:z` mean nothing here.
std::string_view without_modifier(std::string_view directive) {
  const bool has_modifier =
      directive.size() > 1 && (directive.starts_with('E') || directive.starts_with('O'));
  directive.remove_prefix(has_modifier ? 1 : 0);

  const std::size_t colons = directive.find_first_not_of(':');
  return colons <= 3 && directive[colons] == 'z' ? directive.substr(colons) : directive;
}

// A year or a fraction takes all the digits that there are, unless a number comes next.
bool starts_with_number(std::string_view format) {
  if (!format.starts_with('%')) {
    return format.substr(0, 1).find_first_of("0123456789") == 0;
  }
  return without_modifier(format.substr(1))
             .substr(0, 1)
             .find_first_of("CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy") == 0;
}

class FormatParser {
 public:
  explicit FormatParser(Scanner& scanner)
      : scanner_(scanner), machine_(scanner.machine()), algebra_(machine_.algebra()) {}

  std::optional<Fields> parse(std::string_view format) {
    read(format);
    if (has_failed_) {
      return std::nullopt;
    }

    if (half_of_day_) {
      fields_.hour = algebra_.add(algebra_.modulo(fields_.hour, 12), 12 * *half_of_day_);
    }
    return fields_;
  }

 private:
  void read(std::string_view format) {
    while (!format.empty() && !has_failed_) {
      machine_.spend(1);

      const char first = format.front();
      format.remove_prefix(1);

      if (first != '%' || without_modifier(format).empty()) {
        read_literal(first);
        continue;
      }

      format = without_modifier(format);
      const char letter = format.front();
      format.remove_prefix(1);

      is_number_next_ = starts_with_number(format);
      if (!read_day_field(letter) && !read_clock_field(letter)) {
        read_other(letter);
      }
    }
  }

  void read_literal(char literal) {
    if (std::isspace(static_cast<unsigned char>(literal)) != 0) {
      scanner_.take_spaces();
    } else {
      has_failed_ |= scanner_.take_bytes(1) != std::string(1, literal);
    }
  }

  Number number(std::size_t most_digits) {
    const std::size_t count = std::min(scanner_.digits_ahead(), most_digits);
    has_failed_ |= count == 0;
    return has_failed_ ? 0 : scanner_.take_number(count);
  }

  Number field(std::size_t most_digits, std::int64_t least, std::int64_t most) {
    const Number value = number(most_digits);
    has_failed_ = has_failed_ || !is_within(machine_, value, least, most);
    return value;
  }

  // The field has two digits, of which the first may be a blank.
  Number padded_field(std::int64_t least, std::int64_t most) {
    return field(scanner_.take(" ") ? 1 : 2, least, most);
  }

  Number signed_number(std::size_t most_digits) {
    const bool is_negative = !scanner_.take("+") && scanner_.take("-");
    return algebra_.multiply(number(most_digits), is_negative ? -1 : 1);
  }

  std::size_t open_width(std::size_t usual) const { return is_number_next_ ? usual : SIZE_MAX; }

  std::int64_t name(std::span<const std::string_view> names) {
    const std::optional<std::int64_t> index = scanner_.take_name(names);
    has_failed_ |= !index;
    return index.value_or(0);
  }

  bool read_day_field(char letter) {
    switch (letter) {
      case 'Y':
        fields_.year = signed_number(open_width(4));
        break;
      case 'y':
        fields_.year = year_of_two_digits(algebra_, number(2));
        break;
      case 'm':
        fields_.month = field(2, 1, 12);
        break;
      case 'B':
      case 'b':
      case 'h':
        fields_.month = name(month_names) + 1;
        break;
      case 'd':
      case 'e':
        fields_.day = padded_field(1, 31);
        break;
      case 'j':
        fields_.day_of_year = field(3, 1, 366);
        break;
      case 'G':
        fields_.week_year = signed_number(open_width(4));
        break;
      case 'g':
        fields_.week_year = year_of_two_digits(algebra_, number(2));
        break;
      case 'V':
        fields_.week = field(2, 1, 53);
        break;
      case 'U':
      case 'W':
        fields_.plain_week = padded_field(0, 53);
        fields_.first_weekday = letter == 'U' ? 0 : 1;
        break;
      case 'A':
      case 'a':
        fields_.weekday = name(day_names);
        break;
      case 'u':
        fields_.weekday = algebra_.modulo(field(1, 1, 7), 7);
        break;
      case 'w':
        fields_.weekday = field(1, 0, 6);
        break;
      default:
        return false;
    }
    return true;
  }

  bool read_clock_field(char letter) {
    constexpr std::array<std::string_view, 2> halves = {"am", "pm"};

    switch (letter) {
      case 'H':
      case 'k':
        fields_.hour = padded_field(0, 24);
        break;
      case 'I':
      case 'l':
        fields_.hour = padded_field(1, 12);
        break;
      case 'P':
      case 'p':
        half_of_day_ = name(halves);
        break;
      case 'M':
        fields_.minute = field(2, 0, 59);
        break;
      case 'S':
        fields_.second = field(2, 0, 60);
        break;
      case 'L':
      case 'N':
        read_fraction(open_width(letter == 'L' ? 3 : 9));
        break;
      case 's':
        fields_.instant = signed_number(SIZE_MAX);
        break;
      case 'Q':
        read_milliseconds();
        break;
      case 'Z':
      case 'z':
        fields_.zone = scanner_.take_zone();
        has_failed_ |= fields_.zone.empty();
        break;
      default:
        return false;
    }
    return true;
  }

  void read_fraction(std::size_t most_digits) {
    const std::size_t count = std::min(scanner_.digits_ahead(), most_digits);
    has_failed_ |= count == 0;
    fields_.nanoseconds = scanner_.take_nanoseconds(count);
  }

  void read_milliseconds() {
    const Number count = signed_number(SIZE_MAX);
    const std::int64_t rest = machine_.witness().pin(algebra_.modulo(count, 1000));

    fields_.instant = algebra_.divide(count, 1000);
    fields_.nanoseconds = static_cast<std::int32_t>(rest * 1'000'000);
  }

  void read_other(char letter) {
    if (const std::string_view expansion = expansion_of(letter); !expansion.empty()) {
      read(expansion);
    } else if (letter == 'n' || letter == 't') {
      scanner_.take_spaces();
    } else if (letter == 'C') {
      machine_.refuse("pwc's `strptime` has no `%C`", "read the year with `%Y`");
    } else {
      read_literal('%');
      if (letter != '%') {
        read_literal(letter);
      }
    }
  }

  Scanner& scanner_;
  Machine& machine_;
  ir::Algebra& algebra_;
  Fields fields_;
  std::optional<std::int64_t> half_of_day_;
  bool is_number_next_ = false;
  bool has_failed_ = false;
};

}  // namespace

std::optional<Fields> parse_by_format(Scanner& scanner, std::string_view format) {
  return FormatParser(scanner).parse(format);
}

}  // namespace pwc::frontend::pbc::dates
