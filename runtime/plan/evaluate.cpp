#include "runtime/plan/evaluate.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <string>
#include <string_view>

#include "runtime/el/calls.h"
#include "runtime/plan/limits.h"

namespace pwc::plan {
namespace {

// Times are brought within some 17,000 years before a zone's offset is added to them.
constexpr std::int64_t max_time = std::int64_t{1} << 39;

// An empty string takes about this many bytes in a list.
constexpr std::int64_t steps_per_item = 32;

std::uint64_t wrapping(std::int64_t value) {
  return static_cast<std::uint64_t>(value);
}

std::int64_t divide(std::int64_t dividend, std::int64_t divisor) {
  if (divisor == -1) {
    return static_cast<std::int64_t>(0 - wrapping(dividend));
  }
  return divisor == 0 ? 0 : time::floor_divide(dividend, divisor);
}

std::int64_t look_up(const Table& table, std::int64_t argument) {
  const std::int64_t last = table.first + static_cast<std::int64_t>(table.values.size()) - 1;
  return table.values[std::clamp(argument, table.first, last) - table.first];
}

// How long a span is shows only at a given moment, so the work is counted as it is done.
class Evaluator {
 public:
  explicit Evaluator(const Expressions& expressions) : expressions_(expressions) {}

  std::int64_t number(NumberId id, const Moment& moment);
  Items items(const Span& span, const Moment& moment);

  void append(std::string& out, const Piece& piece, const Moment& moment);
  void append(std::string& out, TextId text, const Moment& moment);

 private:
  void append(std::string& out, StringId string);
  void append_joined(std::string& out, const Joined& joined, Moment moment);
  void append_call(std::string& out, const Call& called, const Moment& moment);
  void follow_secrets(el::Function function, std::vector<std::string> arguments,
                      const el::RunFacts& facts);
  void spend(std::int64_t steps);

  const Expressions& expressions_;
  std::int64_t steps_left_ = max_evaluation_steps;

  // This many calls have been spelt out for want of facts.
  std::int64_t unresolved_ = 0;

  // The set holds the secrets that have been revealed, and what calls have made of them.
  std::set<std::string> secrets_;
};

void Evaluator::spend(std::int64_t steps) {
  steps_left_ -= steps;
  if (steps_left_ < 0) {
    throw el::EvaluationError("a text or list of a job is too large to work out for this date");
  }
}

std::int64_t Evaluator::number(NumberId id, const Moment& moment) {
  const Node& node = expressions_.numbers[id];
  spend(1);

  switch (node.op) {
    case Op::Constant:
      return node.value;
    case Op::RunDay:
      return moment.day;
    case Op::RunTime:
      return moment.time;
    case Op::RunNumber:
      return moment.number;
    case Op::ActualTime:
      return moment.facts != nullptr ? moment.facts->actual_time : moment.time;
    case Op::Item:
      return moment.item;
    default:
      break;
  }

  const std::int64_t left = number(node.left, moment);
  const std::int64_t right = operand_count(node.op) == 2 ? number(node.right, moment) : 0;
  return apply(expressions_, node, left, right);
}

Items Evaluator::items(const Span& span, const Moment& moment) {
  const std::int64_t first = std::clamp(number(span.first, moment), -max_time, max_time);
  const std::int64_t last = std::clamp(number(span.last, moment), -max_time, max_time);
  const std::int64_t count =
      std::max<std::int64_t>(0, time::floor_divide(last - first, span.step) + 1);

  spend(count * steps_per_item);
  return {first, span.step, count};
}

void Evaluator::append(std::string& out, StringId string) {
  spend(std::ssize(expressions_.strings[string]));
  out += expressions_.strings[string];
}

void Evaluator::append_joined(std::string& out, const Joined& joined, Moment moment) {
  const Items values = items(joined.span, moment);

  for (std::int64_t index = 0; index < values.count; ++index) {
    if (index > 0) {
      append(out, joined.separator);
    }
    moment.item = values[index];
    append(out, joined.item, moment);
  }
}

// A secret that a call has changed is a secret still, and has to stay out of the logs.
void Evaluator::follow_secrets(el::Function function, std::vector<std::string> arguments,
                               const el::RunFacts& facts) {
  constexpr std::array changes{el::Function::Trim,      el::Function::UpperCase,
                               el::Function::LowerCase, el::Function::Substring,
                               el::Function::Replace,   el::Function::ReplaceAll,
                               el::Function::AppendAll};
  if (arguments.empty() || std::ranges::count(changes, function) == 0) {
    return;
  }

  const std::string text = arguments.front();
  std::set<std::string> changed;

  for (const std::string& secret : secrets_) {
    spend(std::ssize(text));
    if (function == el::Function::Substring ? text == secret : text.find(secret) != text.npos) {
      arguments.front() = secret;
      changed.insert(el::call(function, arguments, &facts));
    }
  }

  for (const std::string& secret : changed) {
    if (secrets_.insert(secret).second) {
      facts.on_reveal("", secret);
    }
  }
}

void Evaluator::append_call(std::string& out, const Call& called, const Moment& moment) {
  const std::int64_t unresolved_before = unresolved_;
  const std::span<const TextId> texts = expressions_.options[called.arguments];
  std::vector<std::string> arguments;

  for (const TextId argument : texts) {
    append(arguments.emplace_back(), argument, moment);

    if (called.function == el::Function::If && texts.size() == 3 &&
        unresolved_ == unresolved_before) {
      append(out, texts[arguments.front() == "true" ? 1 : 2], moment);
      return;
    }
  }

  const bool is_watched = moment.facts != nullptr && moment.facts->on_reveal;
  if (is_watched && !secrets_.empty()) {
    follow_secrets(called.function, arguments, *moment.facts);
  }

  unresolved_ += moment.facts == nullptr && el::reads_facts(called.function) ? 1 : 0;
  const std::string result = unresolved_ == unresolved_before
                                 ? el::call(called.function, std::move(arguments), moment.facts)
                                 : el::spell_call(called.function, std::move(arguments));
  if (is_watched && called.function == el::Function::Secret && moment.facts->reveals_secrets) {
    secrets_.insert(result);
  }

  spend(std::ssize(result));
  out += result;
}

void Evaluator::append(std::string& out, const Piece& piece, const Moment& moment) {
  spend(1);

  if (const auto* literal = std::get_if<Literal>(&piece)) {
    append(out, literal->string);
  } else if (const auto* digits = std::get_if<Digits>(&piece)) {
    spend(digits->width);
    append_digits(out, number(digits->number, moment), digits->width, digits->pad);
  } else if (const auto* choice = std::get_if<Choice>(&piece)) {
    const std::span<const TextId> options = expressions_.options[choice->options];
    const std::int64_t index =
        std::clamp<std::int64_t>(number(choice->index, moment), 0, std::ssize(options) - 1);
    append(out, options[index], moment);
  } else if (const auto* called = std::get_if<Call>(&piece)) {
    append_call(out, *called, moment);
  } else {
    append_joined(out, std::get<Joined>(piece), moment);
  }
}

void Evaluator::append(std::string& out, TextId text, const Moment& moment) {
  for (const Piece& piece : expressions_.texts[text]) {
    append(out, piece, moment);
  }
}

}  // namespace

std::int64_t apply(const Expressions& expressions, const Node& node, std::int64_t left,
                   std::int64_t right) {
  switch (node.op) {
    case Op::Constant:
    case Op::RunDay:
    case Op::RunTime:
    case Op::RunNumber:
    case Op::ActualTime:
    case Op::Item:
      break;

    case Op::Add:
      return static_cast<std::int64_t>(wrapping(left) + wrapping(right));
    case Op::Subtract:
      return static_cast<std::int64_t>(wrapping(left) - wrapping(right));
    case Op::Multiply:
      return static_cast<std::int64_t>(wrapping(left) * wrapping(right));
    case Op::Divide:
      return divide(left, right);
    case Op::Modulo:
      return right == 0 || right == -1 ? 0 : time::floor_modulo(left, right);
    case Op::Minimum:
      return std::min(left, right);
    case Op::Maximum:
      return std::max(left, right);
    case Op::Less:
      return left < right ? 1 : 0;
    case Op::Equal:
      return left == right ? 1 : 0;
    case Op::AddMonths:
      return time::add_months(left, right);
    case Op::FirstOfMonth:
      return time::first_of_month(left, right);

    case Op::Year:
      return time::to_civil(left).year;
    case Op::Month:
      return time::to_civil(left).month;
    case Op::DayOfMonth:
      return time::to_civil(left).day;
    case Op::DayOfYear:
      return time::day_of_year(left);
    case Op::Weekday:
      return time::weekday(left);
    case Op::MonthStart:
      return time::first_of_month(time::to_civil(left).year, time::to_civil(left).month);

    case Op::Lookup:
      return look_up(expressions.tables[static_cast<TableId>(node.value)], left);
    case Op::ToWall:
      return expressions.zones[static_cast<ZoneId>(node.value)].to_wall(
          std::clamp(left, -max_time, max_time));
    case Op::ToInstant:
      return expressions.zones[static_cast<ZoneId>(node.value)].to_instant(
          std::clamp(left, -max_time, max_time));
    case Op::InstanceAt:
      return expressions.recurrences[static_cast<RecurrenceId>(node.value)].at(left);
    case Op::InstanceIndex:
      return expressions.recurrences[static_cast<RecurrenceId>(node.value)].index_at(left);
  }
  return node.value;
}

std::int64_t evaluate(const Expressions& expressions, NumberId number, const Moment& moment) {
  return Evaluator(expressions).number(number, moment);
}

Items evaluate(const Expressions& expressions, const Span& span, const Moment& moment) {
  return Evaluator(expressions).items(span, moment);
}

void append_digits(std::string& out, std::int64_t value, int width, char pad) {
  std::array<char, 24> buffer;
  const char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr;
  std::string_view digits(buffer.data(), end - buffer.data());
  const int padding = width - static_cast<int>(digits.size());

  if (value < 0 && pad == '0') {
    out += '-';
    digits.remove_prefix(1);
  }
  if (padding > 0) {
    out.append(padding, pad);
  }
  out += digits;
}

void append_piece(std::string& out, const Expressions& expressions, const Piece& piece,
                  const Moment& moment) {
  Evaluator(expressions).append(out, piece, moment);
}

void append_text(std::string& out, const Expressions& expressions, TextId text,
                 const Moment& moment) {
  Evaluator(expressions).append(out, text, moment);
}

std::string render(const Expressions& expressions, TextId text, const Moment& moment) {
  std::string out;
  append_text(out, expressions, text, moment);
  return out;
}

std::vector<std::string> render(const Expressions& expressions, const List& list,
                                const Moment& moment) {
  Evaluator evaluator(expressions);
  std::vector<std::string> strings;

  for (const Entry& entry : list) {
    const Items items = entry.span ? evaluator.items(*entry.span, moment) : Items{.count = 1};
    Moment at_item = moment;

    for (std::int64_t index = 0; index < items.count; ++index) {
      at_item.item = items[index];
      evaluator.append(strings.emplace_back(), entry.text, at_item);
    }
  }
  return strings;
}

}  // namespace pwc::plan
