#include "runtime/plan/describe.h"

#include <optional>
#include <span>
#include <string_view>

#include "runtime/el/calls.h"

namespace pwc::plan {
namespace {

std::string_view function_name(Op op) {
  switch (op) {
    case Op::Minimum:
      return "min";
    case Op::Maximum:
      return "max";
    case Op::AddMonths:
      return "add_months";
    case Op::FirstOfMonth:
      return "first_of_month";
    case Op::Year:
      return "year";
    case Op::Month:
      return "month";
    case Op::DayOfMonth:
      return "day";
    case Op::DayOfYear:
      return "yday";
    case Op::Weekday:
      return "wday";
    case Op::MonthStart:
      return "month_start";
    case Op::ToWall:
      return "local";
    case Op::ToInstant:
      return "utc";
    case Op::InstanceAt:
      return "instance";
    case Op::InstanceIndex:
      return "index";
    default:
      return "f";
  }
}

std::string_view infix_symbol(Op op) {
  switch (op) {
    case Op::Add:
      return "+";
    case Op::Subtract:
      return "-";
    case Op::Multiply:
      return "*";
    case Op::Divide:
      return "/";
    case Op::Modulo:
      return "%";
    case Op::Less:
      return "<";
    case Op::Equal:
      return "==";
    default:
      return "";
  }
}

std::string describe_operand(const Expressions& expressions, NumberId number) {
  const std::string text = describe(expressions, number);
  return infix_symbol(expressions.numbers[number].op).empty() ? text : "(" + text + ")";
}

// If the piece prints a day's `field` at its usual width, the result is that day.
std::optional<NumberId> day_of_field(const Expressions& expressions, const Piece& piece, Op field) {
  const auto* digits = std::get_if<Digits>(&piece);
  if (digits == nullptr || digits->pad != '0' || digits->width != (field == Op::Year ? 4 : 2)) {
    return std::nullopt;
  }

  const Node& node = expressions.numbers[digits->number];
  return node.op == field ? std::optional(node.left) : std::nullopt;
}

// If the first five pieces print a day as YYYY-MM-DD, the result is that day.
std::optional<NumberId> leading_date(const Expressions& expressions,
                                     std::span<const Piece> pieces) {
  const auto is_dash = [&](const Piece& piece) {
    const auto* literal = std::get_if<Literal>(&piece);
    return literal != nullptr && expressions.strings[literal->string] == "-";
  };
  if (pieces.size() < 5 || !is_dash(pieces[1]) || !is_dash(pieces[3])) {
    return std::nullopt;
  }

  const std::optional<NumberId> day = day_of_field(expressions, pieces[0], Op::Year);
  const bool is_one_date = day == day_of_field(expressions, pieces[2], Op::Month) &&
                           day == day_of_field(expressions, pieces[4], Op::DayOfMonth);
  return is_one_date ? day : std::nullopt;
}

// A coordinator's times are too long to spell out in the middle of a path.
bool reads_run_time(const Expressions& expressions, NumberId number) {
  const Node& node = expressions.numbers[number];
  if (node.op == Op::RunTime || node.op == Op::InstanceAt) {
    return true;
  }

  const int operands = operand_count(node.op);
  return (operands > 0 && reads_run_time(expressions, node.left)) ||
         (operands > 1 && reads_run_time(expressions, node.right));
}

std::string describe_field(const Expressions& expressions, std::string name, NumberId day) {
  if (expressions.numbers[day].op == Op::RunDay || reads_run_time(expressions, day)) {
    return name;
  }
  return name + " of " + describe(expressions, day);
}

std::string describe_digits(const Expressions& expressions, const Digits& digits) {
  for (const auto& [field, name] :
       {std::pair{Op::Year, "YYYY"}, {Op::Month, "MM"}, {Op::DayOfMonth, "DD"}}) {
    if (const std::optional<NumberId> day = day_of_field(expressions, digits, field)) {
      return describe_field(expressions, name, *day);
    }
  }

  const Node& node = expressions.numbers[digits.number];
  if (node.op == Op::Modulo && reads_run_time(expressions, digits.number)) {
    return expressions.numbers[node.right].value == 24 ? "HH" : "mm";
  }
  return describe(expressions, digits.number);
}

std::string describe_piece(const Expressions& expressions, const Piece& piece) {
  if (const auto* literal = std::get_if<Literal>(&piece)) {
    return expressions.strings[literal->string];
  }
  if (const auto* digits = std::get_if<Digits>(&piece)) {
    return "{" + describe_digits(expressions, *digits) + "}";
  }
  if (const auto* choice = std::get_if<Choice>(&piece)) {
    return "{by " + describe(expressions, choice->index) + "}";
  }
  if (const auto* called = std::get_if<Call>(&piece)) {
    std::vector<std::string> arguments;
    for (const TextId argument : expressions.options[called->arguments]) {
      arguments.push_back(describe(expressions, argument));
    }
    return el::spell_call(called->function, std::move(arguments));
  }

  const auto& joined = std::get<Joined>(piece);
  return describe(expressions, joined.item) + expressions.strings[joined.separator] + "...";
}

// The words are for a day or a count, a few days or months from the run's own.
std::optional<std::string> in_plain_words(const Expressions& expressions, NumberId number) {
  const Node& node = expressions.numbers[number];
  if (operand_count(node.op) == 0) {
    return describe(expressions, number);
  }
  if (expressions.numbers[node.left].op == Op::RunDay &&
      (node.op == Op::MonthStart || node.op == Op::Year)) {
    return node.op == Op::Year ? "YYYY" : "start of month";
  }

  const bool is_shift = (node.op == Op::Add || node.op == Op::AddMonths) &&
                        expressions.numbers[node.right].op == Op::Constant;
  const auto from = is_shift ? in_plain_words(expressions, node.left) : std::nullopt;
  if (!from) {
    return std::nullopt;
  }

  const std::int64_t shift = expressions.numbers[node.right].value;
  const char* unit = shift == 1 || shift == -1 ? " month" : " months";
  return *from + (shift < 0 ? "" : "+") + std::to_string(shift) +
         (node.op == Op::AddMonths ? unit : "");
}

// A field has the letters of a date pattern, which are doubled if it is padded.
std::string describe_digits_briefly(const Expressions& expressions, const Digits& digits) {
  const Node& node = expressions.numbers[digits.number];
  const std::size_t letters = digits.width > 1 ? 2 : 1;
  const bool is_of_time = reads_run_time(expressions, digits.number);

  for (const auto& [field, name] : {std::pair<Op, std::string>{Op::Year, "YYYY"},
                                    {Op::Month, std::string(letters, 'M')},
                                    {Op::DayOfMonth, std::string(letters, 'D')},
                                    {Op::DayOfYear, "day of year"},
                                    {Op::Weekday, "weekday"}}) {
    if (node.op == field) {
      const std::string day = in_plain_words(expressions, node.left).value_or("another day");
      return is_of_time || day == "date" ? name : (name + " of ").append(day);
    }
  }

  const std::int64_t cycle = node.op == Op::Modulo ? expressions.numbers[node.right].value : 0;
  if (cycle == 100 && expressions.numbers[node.left].op == Op::Year) {
    return "YY";
  }
  if (is_of_time && (cycle == 24 || cycle == 60)) {
    return std::string(letters, cycle == 24 ? 'H' : 'm');
  }
  return in_plain_words(expressions, digits.number).value_or("...");
}

std::string describe_piece_briefly(const Expressions& expressions, const Piece& piece) {
  if (const auto* literal = std::get_if<Literal>(&piece)) {
    return expressions.strings[literal->string];
  }
  if (const auto* digits = std::get_if<Digits>(&piece)) {
    return "{" + describe_digits_briefly(expressions, *digits) + "}";
  }
  if (const auto* joined = std::get_if<Joined>(&piece)) {
    return describe_briefly(expressions, joined->item) + expressions.strings[joined->separator] +
           "...";
  }

  const auto* called = std::get_if<Call>(&piece);
  if (called == nullptr) {
    return "{...}";
  }

  std::vector<std::string> arguments;
  for (const TextId argument : expressions.options[called->arguments]) {
    arguments.push_back(describe_briefly(expressions, argument));
  }
  return el::spell_call(called->function, std::move(arguments));
}

}  // namespace

std::string describe(const Expressions& expressions, NumberId number) {
  const Node& node = expressions.numbers[number];

  switch (node.op) {
    case Op::Constant:
      return std::to_string(node.value);
    case Op::RunDay:
      return "date";
    case Op::RunTime:
      return "time";
    case Op::RunNumber:
      return "number";
    case Op::ActualTime:
      return "actual_time";
    case Op::Item:
      return "each";
    default:
      break;
  }

  const std::string symbol(infix_symbol(node.op));
  if (symbol.empty()) {
    const std::string second =
        operand_count(node.op) == 2 ? ", " + describe(expressions, node.right) : "";
    return std::string(function_name(node.op)) + "(" + describe(expressions, node.left) + second +
           ")";
  }

  const std::string right = describe_operand(expressions, node.right);
  const bool has_own_sign = node.op == Op::Add && right.starts_with('-');
  return describe_operand(expressions, node.left) + (has_own_sign ? "" : symbol) + right;
}

std::string describe(const Expressions& expressions, TextId text) {
  std::string out;

  for (std::span<const Piece> rest = expressions.texts[text]; !rest.empty();) {
    if (const std::optional<NumberId> day = leading_date(expressions, rest)) {
      out += "{" + (reads_run_time(expressions, *day) ? "date" : describe(expressions, *day)) + "}";
      rest = rest.subspan(5);
    } else {
      out += describe_piece(expressions, rest.front());
      rest = rest.subspan(1);
    }
  }
  return out;
}

std::string describe_briefly(const Expressions& expressions, TextId text) {
  std::string out;

  for (std::span<const Piece> rest = expressions.texts[text]; !rest.empty();) {
    const std::optional<NumberId> day = leading_date(expressions, rest);
    if (!day) {
      out += describe_piece_briefly(expressions, rest.front());
    } else if (reads_run_time(expressions, *day)) {
      out += "{date}";
    } else {
      out += "{" + in_plain_words(expressions, *day).value_or("another date") + "}";
    }
    rest = rest.subspan(day ? 5 : 1);
  }
  return out;
}

}  // namespace pwc::plan
