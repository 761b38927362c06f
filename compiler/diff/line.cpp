#include "compiler/diff/line.h"

#include <algorithm>

#include <absl/hash/hash.h>
#include <fmt/core.h>

#include "runtime/plan/describe.h"
#include "runtime/plan/evaluate.h"

namespace pwc::diff {

// Each entry refers only to those before it.
LineReader::LineReader(const plan::Expressions& expressions) : expressions_(expressions) {
  for (const plan::Node& node : expressions.numbers) {
    numbers_.add(fingerprint(node));
  }

  for (std::size_t text = 0; text < expressions.texts.size(); ++text) {
    std::size_t hash = 0;
    for (const plan::Piece& piece : expressions.texts[static_cast<plan::TextId>(text)]) {
      hash = absl::HashOf(hash, piece.index(), fingerprint(piece));
    }
    texts_.add(hash);
  }
}

std::size_t LineReader::fingerprint(const Line& line) const {
  std::size_t hash = line.span ? fingerprint(*line.span) : 0;

  for (const Line::Part& part : line.parts) {
    if (const auto* literal = std::get_if<std::string>(&part)) {
      hash = absl::HashOf(hash, *literal);
    } else if (const auto* text = std::get_if<plan::TextId>(&part)) {
      hash = absl::HashOf(hash, texts_[*text]);
    } else if (const auto* number = std::get_if<plan::NumberId>(&part)) {
      hash = absl::HashOf(hash, numbers_[*number]);
    } else {
      hash = absl::HashOf(hash, numbers_[std::get<WallTimeOf>(part).number]);
    }
  }
  return hash;
}

bool LineReader::is_constant(const Line& line) const {
  const auto is_literal = [](const plan::Piece& piece) {
    return std::holds_alternative<plan::Literal>(piece);
  };

  return !line.span && std::ranges::all_of(line.parts, [&](const Line::Part& part) {
    const auto* text = std::get_if<plan::TextId>(&part);
    return text != nullptr ? std::ranges::all_of(expressions_.texts[*text], is_literal)
                           : std::holds_alternative<std::string>(part);
  });
}

std::string LineReader::describe(const Line& line) const {
  std::string words;

  for (const Line::Part& part : line.parts) {
    if (const auto* literal = std::get_if<std::string>(&part)) {
      words += *literal;
    } else if (const auto* text = std::get_if<plan::TextId>(&part)) {
      words += plan::describe(expressions_, *text);
    } else if (const auto* number = std::get_if<plan::NumberId>(&part)) {
      words += plan::describe(expressions_, *number);
    } else {
      words += plan::describe(expressions_, std::get<WallTimeOf>(part).number);
    }
  }

  if (line.span) {
    words += fmt::format(" for each from {} to {}", plan::describe(expressions_, line.span->first),
                         plan::describe(expressions_, line.span->last));
  }
  return words;
}

std::vector<std::string> LineReader::render(const Line& line, plan::Moment moment) const {
  plan::Items items{.count = 1};
  if (line.span) {
    items = plan::evaluate(expressions_, *line.span, moment);
  } else if (line.instances) {
    items.first = expressions_.recurrences[*line.instances].index_at(moment.time);
  }

  std::vector<std::string> lines(items.count);
  for (std::int64_t index = 0; index < items.count; ++index) {
    moment.item = items[index];
    for (const Line::Part& part : line.parts) {
      lines[index] += render(part, moment);
    }
  }
  return lines;
}

std::string LineReader::render(const Line::Part& part, const plan::Moment& moment) const {
  if (const auto* text = std::get_if<plan::TextId>(&part)) {
    return plan::render(expressions_, *text, moment);
  }
  if (const auto* number = std::get_if<plan::NumberId>(&part)) {
    return std::to_string(plan::evaluate(expressions_, *number, moment));
  }
  if (const auto* time = std::get_if<WallTimeOf>(&part)) {
    return time::format_wall_time(plan::evaluate(expressions_, time->number, moment));
  }
  return std::get<std::string>(part);
}

std::size_t LineReader::fingerprint(const plan::Node& node) const {
  const int operands = plan::operand_count(node.op);
  const std::size_t hash = absl::HashOf(node.op, operands > 0 ? numbers_[node.left] : 0,
                                        operands > 1 ? numbers_[node.right] : 0);

  switch (node.op) {
    case plan::Op::Lookup: {
      const plan::Table& table = expressions_.tables[static_cast<plan::TableId>(node.value)];
      return absl::HashOf(hash, table.first, table.values);
    }

    case plan::Op::ToWall:
    case plan::Op::ToInstant:
      return absl::HashOf(hash, expressions_.zones[static_cast<plan::ZoneId>(node.value)].name());

    case plan::Op::InstanceAt:
    case plan::Op::InstanceIndex: {
      const time::Recurrence& times =
          expressions_.recurrences[static_cast<plan::RecurrenceId>(node.value)];
      return absl::HashOf(hash, times.origin, times.count, times.unit, times.zone.name());
    }

    default:
      return absl::HashOf(hash, node.value);
  }
}

std::size_t LineReader::fingerprint(const plan::Piece& piece) const {
  if (const auto* literal = std::get_if<plan::Literal>(&piece)) {
    return fingerprint(literal->string);
  }
  if (const auto* digits = std::get_if<plan::Digits>(&piece)) {
    return absl::HashOf(numbers_[digits->number], digits->width, digits->pad);
  }
  if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
    return absl::HashOf(numbers_[choice->index], fingerprint(choice->options));
  }
  if (const auto* call = std::get_if<plan::Call>(&piece)) {
    return absl::HashOf(call->function, fingerprint(call->arguments));
  }

  const auto& joined = std::get<plan::Joined>(piece);
  return absl::HashOf(texts_[joined.item], fingerprint(joined.span), fingerprint(joined.separator));
}

std::size_t LineReader::fingerprint(plan::OptionsId options) const {
  std::size_t hash = 0;
  for (const plan::TextId option : expressions_.options[options]) {
    hash = absl::HashOf(hash, texts_[option]);
  }
  return hash;
}

std::size_t LineReader::fingerprint(const plan::Span& span) const {
  return absl::HashOf(numbers_[span.first], numbers_[span.last], span.step);
}

std::size_t LineReader::fingerprint(plan::StringId string) const {
  return absl::HashOf(expressions_.strings[string]);
}

}  // namespace pwc::diff
