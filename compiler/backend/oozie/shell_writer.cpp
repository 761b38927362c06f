#include "compiler/backend/oozie/shell_writer.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "compiler/backend/oozie/shell_functions.h"
#include "runtime/el/calls.h"
#include "runtime/plan/evaluate.h"
#include "runtime/support/shell_words.h"

namespace pwc::backend::oozie {
namespace {

using plan::Op;

// An operation is written between its operands, or as a function of them.
struct Spelling {
  Op op;
  const char* symbol;
  const char* function;
};

constexpr std::array spellings{
    Spelling{Op::Add, "+", nullptr},
    Spelling{Op::Subtract, "-", nullptr},
    Spelling{Op::Multiply, "*", nullptr},
    Spelling{Op::Less, "<", nullptr},
    Spelling{Op::Equal, "==", nullptr},
    Spelling{Op::Divide, "/", "divide"},
    Spelling{Op::Modulo, "%", "modulo"},
    Spelling{Op::Minimum, nullptr, "minimum"},
    Spelling{Op::Maximum, nullptr, "maximum"},
    Spelling{Op::AddMonths, nullptr, "add_months"},
    Spelling{Op::FirstOfMonth, nullptr, "first_of_month"},
    Spelling{Op::Year, nullptr, "year"},
    Spelling{Op::Month, nullptr, "month"},
    Spelling{Op::DayOfMonth, nullptr, "day_of_month"},
    Spelling{Op::DayOfYear, nullptr, "day_of_year"},
    Spelling{Op::Weekday, nullptr, "weekday"},
    Spelling{Op::MonthStart, nullptr, "month_start"},
};

std::string number_list(const std::vector<std::int64_t>& numbers) {
  constexpr std::size_t per_line = 16;

  std::string list;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    list += (index % per_line == 0 ? "\n  " : " ") + std::to_string(numbers[index]);
  }
  return list;
}

// If the pieces start with a day as YYYY-MM-DD, the result is that day.
std::optional<plan::NumberId> leading_day(const plan::Expressions& expressions,
                                          std::span<const plan::Piece> pieces) {
  const auto day_of = [&](std::size_t index, Op field, int width) {
    const auto* digits = std::get_if<plan::Digits>(&pieces[index]);
    const bool fits = digits != nullptr && digits->width == width && digits->pad == '0' &&
                      expressions.numbers[digits->number].op == field;
    return fits ? std::optional(expressions.numbers[digits->number].left) : std::nullopt;
  };
  const auto is_dash = [&](std::size_t index) {
    const auto* written = std::get_if<plan::Literal>(&pieces[index]);
    return written != nullptr && expressions.strings[written->string] == "-";
  };

  if (pieces.size() < 5 || !is_dash(1) || !is_dash(3)) {
    return std::nullopt;
  }
  const std::optional<plan::NumberId> day = day_of(0, Op::Year, 4);
  return day == day_of(2, Op::Month, 2) && day == day_of(4, Op::DayOfMonth, 2) ? day : std::nullopt;
}

}  // namespace

std::string ShellWriter::word(plan::TextId text, Escape escape) {
  std::string out;

  for (std::span<const plan::Piece> rest = expressions_.texts[text]; !rest.empty();) {
    const std::optional<plan::NumberId> day = leading_day(expressions_, rest);
    out += day ? date_word(*day) : piece_word(rest.front(), escape);
    rest = rest.subspan(day ? 5 : 1);
  }
  return out.empty() ? "''" : out;
}

void ShellWriter::add_line(std::string_view line) {
  body_.append(line.empty() ? 0 : 2 * depth_, ' ').append(line).append("\n");
}

void ShellWriter::for_each(const std::optional<plan::Span>& span,
                           const std::function<void()>& body) {
  if (!span) {
    body();
    return;
  }

  const std::string item = fmt::format("item{}", ++variable_count_);
  add_line(fmt::format("{0}={1} {0}_last={2}", item, argument(span->first), argument(span->last)));
  add_line(
      fmt::format(R"(while [ "${0}" {1} "${0}_last" ]; do)", item, span->step > 0 ? "-le" : "-ge"));

  const std::string outer = std::exchange(item_, item);
  ++depth_;
  body();
  add_line(fmt::format("{0}=$(({0} + {1}))", item, span->step));
  --depth_;
  item_ = outer;
  add_line("done");
}

std::string ShellWriter::finish(std::string_view heading) {
  std::string start = "date=$1\n";
  if (!secrets_.empty()) {
    start += "# No program inherits a secret.\n";
  }
  for (const std::string& variable : secrets_) {
    start += fmt::format("set -- \"${{{0}:?}}\"; unset {0}; {0}=$1\n", variable);
  }
  if (reads_day_) {
    start += "day=" + call("day_number", "\"$date\"") + "\n";
  }

  std::string script = fmt::format("#!/bin/sh\n# {}\nset -e\n\n", heading);
  script += definitions_of(functions_);
  for (const auto& [name, list] : lists_) {
    script += fmt::format("{}='{}'\n\n", name, list);
  }
  return script + start + body_;
}

std::string ShellWriter::piece_word(const plan::Piece& piece, Escape escape) {
  if (const auto* written = std::get_if<plan::Literal>(&piece)) {
    const std::string& text = expressions_.strings[written->string];
    return support::in_quotes(escape == nullptr ? text : escape(text));
  }

  if (const auto* digits = std::get_if<plan::Digits>(&piece)) {
    const std::string value = argument(digits->number);
    return digits->width <= 1 ? fmt::format("\"{}\"", value)
                              : fmt::format("\"$(printf %{}{}d {})\"",
                                            digits->pad == '0' ? "0" : "", digits->width, value);
  }

  if (const auto* called = std::get_if<plan::Call>(&piece)) {
    return secret_word(*called);
  }

  // These are set in lines of their own, since `$(...)` would drop a final line break.
  const auto* choice = std::get_if<plan::Choice>(&piece);
  return fmt::format("\"${}\"", choice != nullptr
                                    ? choice_variable(*choice, escape)
                                    : joined_variable(std::get<plan::Joined>(piece), escape));
}

// PBC has two calls: a secret, and the quoting of a text that holds one.
std::string ShellWriter::secret_word(const plan::Call& called) {
  const plan::TextId operand = expressions_.options[called.arguments].front();
  if (called.function == el::Function::ShellWord) {
    return fmt::format("\"{}\"", call("quoted", word(operand)));
  }

  const std::string variable = plan::render(expressions_, operand, {});
  secrets_.insert(variable);
  return fmt::format("\"${}\"", variable);
}

std::string ShellWriter::choice_variable(plan::Choice choice, Escape escape) {
  std::string variable = fmt::format("text{}", ++variable_count_);
  const std::span<const plan::TextId> options = expressions_.options[choice.options];

  add_line(fmt::format("case {} in", argument(choice.index)));
  ++depth_;

  for (std::size_t index = 0; index < options.size(); ++index) {
    std::string label = std::to_string(index);
    if (index + 1 == options.size()) {
      label = "*";
    } else if (index == 0 && bounds(choice.index).low < 0) {
      label = "-* | 0";
    }

    // An option that takes lines of its own has them after its label.
    std::string lines = std::exchange(body_, "");
    const std::string value = word(options[index], escape);
    std::swap(lines, body_);

    if (!lines.empty()) {
      add_line(label + ")");
      body_ += lines;
    }
    add_line(fmt::format("{}{}={} ;;", lines.empty() ? label + ") " : "", variable, value));
  }

  --depth_;
  add_line("esac");
  return variable;
}

std::string ShellWriter::joined_variable(plan::Joined joined, Escape escape) {
  std::string variable = fmt::format("text{}", ++variable_count_);
  add_line(fmt::format("{0}='' {0}_gap=''", variable));

  for_each(joined.span, [&] {
    add_line(fmt::format("{0}=${0}${0}_gap{1}", variable, word(joined.item, escape)));
    add_line(variable + "_gap=" + piece_word(plan::Literal{joined.separator}, escape));
  });
  return variable;
}

std::string ShellWriter::date_word(plan::NumberId day) {
  if (expressions_.numbers[day].op == Op::RunDay) {
    return "\"$date\"";
  }
  return "\"" + call("iso_date", argument(day)) + "\"";
}

std::string ShellWriter::arithmetic(plan::NumberId number) {
  const plan::Node node = expressions_.numbers[number];

  switch (node.op) {
    case Op::Constant:
      return std::to_string(node.value);
    case Op::RunDay:
      reads_day_ = true;
      return "day";
    case Op::Item:
      return item_;
    case Op::Lookup:
      return call("look_up", table_arguments(node));
    case Op::ToWall:
    case Op::ToInstant:
      return call(node.op == Op::ToWall ? "to_wall" : "to_instant", zone_arguments(node));
    default:
      break;
  }

  const auto* spelling = std::ranges::find(spellings, node.op, &Spelling::op);
  if (spelling == spellings.end()) {
    context_.cannot_express(context_.program.origin(job_).job, "a coordinator's time in a command");
    return "0";
  }

  // The shell's division rounds toward zero, which is down only when nothing is negative.
  if (spelling->function == nullptr ||
      (spelling->symbol != nullptr && bounds(node.left).low >= 0 && bounds(node.right).low > 0)) {
    const std::string left = operand(node.left);
    const std::string right = operand(node.right);
    return node.op == Op::Add && right.starts_with('-')
               ? left + " - " + right.substr(1)
               : left + " " + spelling->symbol + " " + right;
  }

  std::string arguments = argument(node.left);
  if (plan::operand_count(node.op) == 2) {
    arguments += " " + argument(node.right);
  }
  return call(spelling->function, arguments);
}

// Only an expression with an operator outside any call has a space outside parentheses.
std::string ShellWriter::operand(plan::NumberId number) {
  std::string text = arithmetic(number);

  int open = 0;
  for (const char byte : text) {
    open += int{byte == '('} - int{byte == ')'};
    if (byte == ' ' && open == 0) {
      return "(" + text + ")";
    }
  }
  return text;
}

std::string ShellWriter::argument(plan::NumberId number) {
  std::string text = operand(number);

  if (text.starts_with("((")) {
    return "$(( " + text.substr(1, text.size() - 2) + " ))";
  }
  if (text.starts_with('(')) {
    return "$(" + text + ")";
  }
  return text == "day" || text == item_ ? "$" + text : text;
}

std::string ShellWriter::call(const std::string& function, const std::string& arguments) {
  use(function);
  return fmt::format("$({} {})", function, arguments);
}

std::string ShellWriter::table_arguments(const plan::Node& node) {
  const plan::Table& table = expressions_.tables[static_cast<plan::TableId>(node.value)];
  const std::string list = number_list(table.values);

  auto known = std::ranges::find(lists_, list, &decltype(lists_)::value_type::second);
  if (known == lists_.end()) {
    known = lists_.emplace(fmt::format("table{}", lists_.size() + 1), list).first;
  }
  return fmt::format("{} {} \"${}\"", argument(node.left), table.first, known->first);
}

// The changes of the clocks travel in the script, so it agrees with the build on any host.
std::string ShellWriter::zone_arguments(const plan::Node& node) {
  constexpr std::int64_t margin = 50 * 366 * time::seconds_per_day;

  const time::Zone& zone = expressions_.zones[static_cast<plan::ZoneId>(node.value)];
  const time::DateRange dates = context_.program.plan().dates;
  std::string& list = lists_[fmt::format("zone{}", node.value + 1)];

  if (list.empty()) {
    time::Instant time = dates.first * time::seconds_per_day - margin;
    std::vector<std::int64_t> numbers{zone.offset_at(time)};

    for (absl::TimeZone::CivilTransition change;
         time < dates.last * time::seconds_per_day + margin &&
         zone.rules().NextTransition(absl::FromUnixSeconds(time), &change);) {
      time = absl::ToUnixSeconds(zone.rules().At(change.to).trans);
      numbers.insert(numbers.end(), {time, zone.offset_at(time)});
    }
    list = number_list(numbers);
  }
  return fmt::format("{} \"$zone{}\"", argument(node.left), node.value + 1);
}

plan::Bounds ShellWriter::bounds(plan::NumberId number) const {
  const ir::Algebra& algebra = context_.program.algebra();
  return algebra.bounds(algebra.load(number));
}

}  // namespace pwc::backend::oozie
