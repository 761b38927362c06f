#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"

namespace pwc::backend::airflow {
namespace {

using plan::Op;

enum class Binding : std::uint8_t { Sum, Product, Atom };

Binding binding_of(Op op) {
  if (op == Op::Add || op == Op::Subtract) {
    return Binding::Sum;
  }
  return op == Op::Multiply || op == Op::Divide || op == Op::Modulo ? Binding::Product
                                                                    : Binding::Atom;
}

std::string operand_code(DagFile& file, plan::NumberId number, Binding at_least) {
  const std::string code = number_code(file, number);
  return binding_of(file.plan().expressions.numbers[number].op) < at_least ? "(" + code + ")"
                                                                           : code;
}

std::string infix_code(DagFile& file, const plan::Node& node, std::string_view symbol) {
  const bool is_sum = binding_of(node.op) == Binding::Sum;
  const std::string left = operand_code(file, node.left, binding_of(node.op));

  const plan::Node& right = file.plan().expressions.numbers[node.right];
  if (node.op == Op::Add && right.op == Op::Constant && right.value < 0) {
    return left + " - " + std::to_string(right.value).substr(1);
  }
  return fmt::format("{} {} {}", left, symbol,
                     operand_code(file, node.right, is_sum ? Binding::Product : Binding::Atom));
}

// Many tables follow the week, and are then seven values long.
std::string table_code(DagFile& file, const plan::Table& table) {
  constexpr std::ptrdiff_t max_period = 1500;
  const std::vector<std::int64_t>& values = table.values;

  std::ptrdiff_t period = 1;
  while (period < std::ssize(values) &&
         !std::equal(values.begin() + period, values.end(), values.begin())) {
    period = period < max_period ? period + 1 : std::ssize(values);
  }

  Codes items;
  std::transform(values.begin(), values.begin() + period, std::back_inserter(items),
                 [](std::int64_t value) { return std::to_string(value); });

  return file.constant("TABLE",
                       file.call("Table", {std::to_string(table.first),
                                           std::to_string(table.first + std::ssize(values) - 1),
                                           packed_list(items)}));
}

std::string unary_code(DagFile& file, const plan::Node& node) {
  const plan::Expressions& expressions = file.plan().expressions;
  const std::string operand = number_code(file, node.left);

  const auto function = [&](const std::string& name) {
    return file.use(name) + "(" + operand + ")";
  };
  const auto zone = [&] {
    return file.zone(expressions.zones[static_cast<plan::ZoneId>(node.value)]);
  };
  const auto recurrence = [&] {
    return recurrence_code(file,
                           expressions.recurrences[static_cast<plan::RecurrenceId>(node.value)]);
  };

  switch (node.op) {
    case Op::Year:
      return function("civil") + ".year";
    case Op::Month:
      return function("civil") + ".month";
    case Op::DayOfMonth:
      return function("civil") + ".day";
    case Op::DayOfYear:
      return function("day_of_year");
    case Op::Weekday:
      return function("weekday");
    case Op::MonthStart:
      return function("month_start");
    case Op::Lookup:
      return table_code(file, expressions.tables[static_cast<plan::TableId>(node.value)]) + "[" +
             operand + "]";
    case Op::ToWall:
      return zone() + ".to_wall(" + operand + ")";
    case Op::ToInstant:
      return zone() + ".to_instant(" + operand + ")";
    case Op::InstanceAt:
      return recurrence() + ".at(" + operand + ")";
    case Op::InstanceIndex:
      return recurrence() + ".index(" + operand + ")";
    default:
      file.cannot_express("a calculation on dates that this job makes");
      return "0";
  }
}

bool is_day(const plan::Expressions& expressions, plan::NumberId number) {
  const plan::Node& node = expressions.numbers[number];
  return node.op == Op::RunDay || (node.op == Op::Add && is_day(expressions, node.left));
}

}  // namespace

std::string number_code(DagFile& file, plan::NumberId number) {
  const plan::Expressions& expressions = file.plan().expressions;
  const plan::Node& node = expressions.numbers[number];

  const auto function = [&](const std::string& name, std::string_view between = ", ") {
    const std::string left = number_code(file, node.left);
    return fmt::format("{}({}{}{})", name, left, between, number_code(file, node.right));
  };
  const auto may_divide_by_zero = [&] {
    const plan::Node& divisor = expressions.numbers[node.right];
    return divisor.op != Op::Constant || divisor.value == 0;
  };

  switch (node.op) {
    case Op::Constant:
      return std::to_string(node.value);
    case Op::RunDay:
      return "run.day";
    case Op::RunTime:
      return "run.time";
    case Op::RunNumber:
      return "run.number";
    case Op::ActualTime:
      return "run.actual_time";
    case Op::Item:
      return "item";

    case Op::Add:
      return infix_code(file, node, "+");
    case Op::Subtract:
      return infix_code(file, node, "-");
    case Op::Multiply:
      return infix_code(file, node, "*");
    case Op::Divide:
      return may_divide_by_zero() ? function(file.use("divide")) : infix_code(file, node, "//");
    case Op::Modulo:
      return may_divide_by_zero() ? function(file.use("modulo")) : infix_code(file, node, "%");
    case Op::Minimum:
      return function("min");
    case Op::Maximum:
      return function("max");
    case Op::Less:
      return function("int", " < ");
    case Op::Equal:
      return function("int", " == ");
    case Op::AddMonths:
      return function(file.use("add_months"));
    case Op::FirstOfMonth:
      return function(file.use("first_of_month"));
    default:
      return unary_code(file, node);
  }
}

std::string span_code(DagFile& file, const plan::Span& span) {
  constexpr time::Day day_limit = 1'000'000;
  const plan::Expressions& expressions = file.plan().expressions;

  // A fixed end of a span of days reads better as a date.
  const auto end_code = [&](plan::NumberId end, plan::NumberId other) {
    const plan::Node& node = expressions.numbers[end];
    if (node.op == Op::Constant && is_day(expressions, other) && 0 < node.value &&
        node.value < day_limit) {
      return file.call("day_number", {string_literal(time::format_date(node.value))});
    }
    return number_code(file, end);
  };

  Codes arguments{end_code(span.first, span.last), end_code(span.last, span.first)};
  if (span.step != 1) {
    arguments.push_back(std::to_string(span.step));
  }
  return file.call("span", arguments);
}

std::string recurrence_code(DagFile& file, const time::Recurrence& recurrence) {
  constexpr std::array units{"minutes", "days", "months"};

  const Codes arguments{
      instant_literal(recurrence.origin), file.zone(recurrence.zone),
      fmt::format("{}={}", units.at(support::index_of(recurrence.unit)), recurrence.count)};
  return file.constant("TIMES", file.call("Recurrence", arguments));
}

}  // namespace pwc::backend::airflow
