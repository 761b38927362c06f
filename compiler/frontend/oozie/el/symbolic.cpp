#include "compiler/frontend/oozie/el/symbolic.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/frontend/oozie/el/character_rows.h"
#include "compiler/frontend/oozie/el/value.h"
#include "compiler/ir/digit_probe.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie::el {
namespace {

constexpr std::int64_t max_table_size = 1000;
constexpr std::size_t max_integer_digits = 18;
constexpr std::size_t max_compared_characters = 100'000;

using Transformation = std::function<std::string(const std::string&)>;
using Characters = std::vector<ir::Number>;
using Comparison = ir::Number (*)(ir::Algebra&, const Characters&, const Characters&);

ir::Number all_equal(ir::Algebra& algebra, const Characters& left, const Characters& right) {
  ir::Number result = left.size() == right.size() ? 1 : 0;
  for (std::size_t index = 0; index < left.size() && result != ir::Number(0); ++index) {
    result = algebra.multiply(result, algebra.equal(left[index], right[index]));
  }
  return result;
}

ir::Number sorts_before(ir::Algebra& algebra, const Characters& left, const Characters& right) {
  ir::Number result = left.size() < right.size() ? 1 : 0;

  // The loop starts at the last character. A text is less if this character is, or if it is equal
  // and the rest is less.
  for (std::size_t index = std::min(left.size(), right.size()); index-- > 0;) {
    result = algebra.less(left[index], algebra.add(right[index], result));
  }
  return result;
}

ir::Number compare_rows(ir::Program& program, const ir::Text& left, const ir::Text& right,
                        Comparison comparison) {
  ir::Algebra& algebra = program.algebra();
  const std::vector<CharacterRow> right_spellings = character_rows_of(program, right);

  ir::Number result = 0;
  std::size_t compared = 0;

  for (const CharacterRow& one : character_rows_of(program, left)) {
    for (const CharacterRow& other : right_spellings) {
      compared += std::min(one.characters.size(), other.characters.size());
      if (compared > max_compared_characters) {
        throw Inexpressible{"a comparison as involved as this"};
      }

      const ir::Number holds = comparison(algebra, one.characters, other.characters);
      result = algebra.add(result, algebra.multiply(algebra.multiply(holds, one.when), other.when));
    }
  }
  return result;
}

const plan::Digits* sole_number(const ir::Text& text) {
  const bool is_one_hole = text.holes().size() == 1 && text.literals().empty();
  return is_one_hole ? std::get_if<plan::Digits>(&text.holes().front().piece) : nullptr;
}

// This works only for a text with one hole that has few values.
std::optional<ir::Text> transform_each_value(ir::Program& program, const ir::Text& text,
                                             const Transformation& function) {
  if (text.holes().size() != 1) {
    return std::nullopt;
  }

  const auto with = [&](const ir::Text& filling) {
    return ir::Text(std::string(text.literal_before(0))) + filling +
           std::string(text.literal_before(1));
  };

  const plan::Piece& piece = text.holes().front().piece;
  if (const auto* digits = std::get_if<plan::Digits>(&piece)) {
    return tabulate(program, program.algebra().load(digits->number), [&](std::int64_t value) {
      return function(
          ir::without_holes(with(program.texts().digits(value, digits->width, digits->pad))));
    });
  }

  if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
    std::vector<ir::Text> options = options_of(program, *choice);
    for (ir::Text& option : options) {
      option = transform(program, with(option), true, function);
    }
    return program.texts().choice(program.algebra().load(choice->index), options);
  }
  return std::nullopt;
}

std::optional<ir::Text> transform_blindly(ir::Program& program, const ir::Text& text,
                                          const Transformation& function) {
  ir::DigitProbe probe(program.algebra(), program.texts());

  for (const ir::Text::Hole& hole : text.holes()) {
    const auto* digits = std::get_if<plan::Digits>(&hole.piece);
    const std::optional<int> length =
        digits == nullptr ? std::nullopt : fixed_length(program.algebra(), *digits);
    if (!length) {
      return std::nullopt;
    }
    probe.add(*digits, *length);
  }

  std::vector<std::string> results;
  for (std::size_t round = 0; round < probe.rounds(); ++round) {
    results.push_back(function(probe.input(text, round)));
  }
  return probe.output(results);
}

}  // namespace

ir::Number select(ir::Algebra& algebra, ir::Number condition, ir::Number then,
                  ir::Number otherwise) {
  return algebra.add(otherwise, algebra.multiply(condition, algebra.subtract(then, otherwise)));
}

ir::Number negation(ir::Algebra& algebra, ir::Number condition) {
  return algebra.subtract(1, condition);
}

ir::Number truncating_quotient(ir::Algebra& algebra, ir::Number dividend, std::int64_t divisor) {
  const ir::Number correction = algebra.multiply(algebra.less(dividend, 0), divisor - 1);
  return algebra.divide(algebra.add(dividend, correction), divisor);
}

ir::Number texts_equal(ir::Program& program, const ir::Text& left, const ir::Text& right) {
  if (left == right || (left.is_constant() && right.is_constant())) {
    return left == right ? 1 : 0;
  }
  if (left == ir::Text() || right == ir::Text()) {
    return text_is_empty(program, left + right);
  }
  return compare_rows(program, left, right, all_equal);
}

ir::Number text_less(ir::Program& program, const ir::Text& left, const ir::Text& right) {
  if (left.is_constant() && right.is_constant()) {
    return left.expect_constant() < right.expect_constant() ? 1 : 0;
  }
  return compare_rows(program, left, right, sorts_before);
}

ir::Number text_is_empty(ir::Program& program, const ir::Text& text) {
  ir::Algebra& algebra = program.algebra();
  ir::Number result = text.literals().empty() ? 1 : 0;

  for (std::size_t index = 0; index < text.holes().size() && result != ir::Number(0); ++index) {
    const plan::Piece& piece = text.holes()[index].piece;

    if (const auto* joined = std::get_if<plan::Joined>(&piece)) {
      const ir::Number length =
          algebra.subtract(algebra.load(joined->span.last), algebra.load(joined->span.first));
      result =
          algebra.multiply(result, algebra.less(algebra.multiply(length, joined->span.step), 0));
    } else {
      const ir::Text hole = ir::Text().append_hole(piece);
      result = algebra.multiply(result, compare_rows(program, hole, "", all_equal));
    }
  }
  return result;
}

std::optional<ir::Number> text_as_integer(ir::Program& program, const ir::Text& text) {
  ir::Algebra& algebra = program.algebra();
  if (const plan::Digits* digits = sole_number(text)) {
    return algebra.load(digits->number);
  }

  ir::Number result = 0;
  for (const CharacterRow& row : character_rows_of(program, text)) {
    ir::Number value = 0;
    for (const ir::Number character : row.characters) {
      if (!algebra.bounds(character).within('0', '9') ||
          row.characters.size() > max_integer_digits) {
        return std::nullopt;
      }
      value = algebra.add(algebra.multiply(value, 10), algebra.subtract(character, '0'));
    }
    result = algebra.add(result, algebra.multiply(row.when, value));
  }
  return result;
}

std::optional<ir::Text> tabulate(ir::Program& program, ir::Number number,
                                 const std::function<ir::Text(std::int64_t)>& text_for) {
  const ir::Bounds bounds = program.algebra().bounds(number);
  if (!bounds.within(INT32_MIN, INT32_MAX) || bounds.high - bounds.low >= max_table_size) {
    return std::nullopt;
  }

  std::vector<ir::Text> options;
  for (std::int64_t value = bounds.low; value <= bounds.high; ++value) {
    options.push_back(text_for(value));
  }
  return program.texts().choice(program.algebra().subtract(number, bounds.low), options);
}

ir::Text transform(ir::Program& program, const ir::Text& text, bool tells_digits_apart,
                   const Transformation& function) {
  if (text.is_constant()) {
    return function(text.expect_constant());
  }

  // The function is applied many times, and all that it gives may be kept.
  std::size_t total_size = 0;
  const auto bounded = [&](const std::string& input) {
    std::string output = function(input);
    total_size += std::max(input.size(), output.size());
    require_text_size(total_size);
    return output;
  };

  std::optional<ir::Text> result;
  if (!tells_digits_apart) {
    result = transform_blindly(program, text, bounded);
  }
  if (!result) {
    result = transform_each_value(program, text, bounded);
  }

  if (!result) {
    throw Inexpressible{"this operation on a text that changes from run to run"};
  }
  return std::move(*result);
}

ir::Text splice(const ir::Text& text, std::size_t begin, std::size_t end, const ir::Text& filling) {
  return text.slice(0, begin) + filling + text.slice(end, text.literals().size());
}

ir::Text trim(ir::Text text) {
  const auto is_blank = [](unsigned char byte) { return byte <= ' '; };
  const std::string& literal = ir::without_holes(text);

  // Blanks between two holes stay.
  const std::size_t first_hole =
      text.is_constant() ? literal.size() : text.holes().front().position;
  std::size_t begin = 0;
  while (begin < first_hole && is_blank(literal[begin])) {
    ++begin;
  }

  const std::size_t last_hole = text.is_constant() ? begin : text.holes().back().position;
  std::size_t end = literal.size();
  while (end > last_hole && is_blank(literal[end - 1])) {
    --end;
  }

  if (end - begin == literal.size()) {
    return text;
  }
  return text.slice(begin, end);
}

}  // namespace pwc::frontend::oozie::el
