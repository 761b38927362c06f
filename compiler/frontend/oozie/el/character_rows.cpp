#include "compiler/frontend/oozie/el/character_rows.h"

#include <algorithm>
#include <string>
#include <utility>

#include "compiler/frontend/oozie/el/value.h"

namespace pwc::frontend::oozie::el {
namespace {

constexpr std::size_t max_rows = 200;
constexpr std::size_t max_spelt_length = 1000;
constexpr std::int64_t max_spelt_number = 999'999'999'999'999;

[[noreturn]] void give_up_spelling() {
  throw Inexpressible{"a comparison or conversion of a text that has no fixed form"};
}

// A coordinator's times have years of four digits, whatever the algebra allows for.
ir::Bounds printed_bounds(const ir::Algebra& algebra, ir::Number number) {
  const bool is_year = number.addend() == 0 && algebra.match(number, plan::Op::Year);
  return is_year ? ir::Bounds{1000, 9999} : algebra.bounds(number);
}

int printed_length(std::int64_t value, const plan::Digits& digits) {
  return std::max<int>(digits.width, static_cast<int>(std::to_string(value).size()));
}

std::vector<CharacterRow> spell_digits(ir::Algebra& algebra, const plan::Digits& digits) {
  const ir::Number number = algebra.load(digits.number);
  const ir::Bounds bounds = printed_bounds(algebra, number);
  if (!bounds.within(0, max_spelt_number) || printed_length(0, digits) > 15) {
    give_up_spelling();
  }

  const int shortest = printed_length(bounds.low, digits);
  const int longest = printed_length(bounds.high, digits);

  std::vector<CharacterRow> rows;
  CharacterRow row;
  std::int64_t power = 1;

  for (int length = 1; length <= longest; ++length, power *= 10) {
    const ir::Number digit = algebra.modulo(algebra.divide(number, power), 10);
    row.characters.insert(row.characters.begin(), algebra.add(digit, '0'));

    if (length >= shortest) {
      const ir::Number is_long_enough = length == shortest ? 1 : algebra.less(power - 1, number);
      const ir::Number is_short_enough = length == longest ? 1 : algebra.less(number, power * 10);
      row.when = algebra.multiply(is_long_enough, is_short_enough);
      rows.push_back(row);
    }
  }
  return rows;
}

std::vector<CharacterRow> spell_choice(ir::Program& program, const plan::Choice& choice) {
  ir::Algebra& algebra = program.algebra();
  const std::vector<ir::Text> options = options_of(program, choice);
  std::vector<CharacterRow> rows;

  for (std::int64_t index = 0; index < std::ssize(options); ++index) {
    const ir::Number is_chosen = algebra.equal(algebra.load(choice.index), index);
    for (CharacterRow& row : character_rows_of(program, options[index])) {
      row.when = algebra.multiply(row.when, is_chosen);
      rows.push_back(std::move(row));
    }
    if (rows.size() > max_rows) {
      give_up_spelling();
    }
  }
  return rows;
}

std::vector<CharacterRow> spell_piece(ir::Program& program, const plan::Piece& piece) {
  if (const auto* digits = std::get_if<plan::Digits>(&piece)) {
    return spell_digits(program.algebra(), *digits);
  }
  if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
    return spell_choice(program, *choice);
  }
  give_up_spelling();
}

CharacterRow spell_literal(std::string_view literal) {
  CharacterRow row;
  for (const char byte : literal) {
    row.characters.emplace_back(static_cast<unsigned char>(byte));
  }
  return row;
}

std::vector<CharacterRow> each_followed_by(ir::Algebra& algebra,
                                           const std::vector<CharacterRow>& heads,
                                           const std::vector<CharacterRow>& tails) {
  if (heads.size() * tails.size() > max_rows) {
    give_up_spelling();
  }

  std::vector<CharacterRow> rows;
  for (const CharacterRow& head : heads) {
    for (const CharacterRow& tail : tails) {
      if (head.characters.size() + tail.characters.size() > max_spelt_length) {
        give_up_spelling();
      }

      CharacterRow& both = rows.emplace_back(head);
      both.when = algebra.multiply(head.when, tail.when);
      both.characters.insert(both.characters.end(), tail.characters.begin(), tail.characters.end());
    }
  }
  return rows;
}

}  // namespace

std::vector<CharacterRow> character_rows_of(ir::Program& program, const ir::Text& text) {
  ir::Algebra& algebra = program.algebra();
  std::vector<CharacterRow> rows{spell_literal(text.literal_before(0))};

  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    rows = each_followed_by(algebra, rows, spell_piece(program, text.holes()[index].piece));
    rows = each_followed_by(algebra, rows, {spell_literal(text.literal_before(index + 1))});
  }
  return rows;
}

std::optional<int> fixed_length(const ir::Algebra& algebra, const plan::Digits& digits) {
  const ir::Bounds bounds = printed_bounds(algebra, algebra.load(digits.number));
  const int length = printed_length(bounds.low, digits);

  const bool is_fixed = bounds.low >= 0 && printed_length(bounds.high, digits) == length;
  return is_fixed ? std::optional(length) : std::nullopt;
}

std::vector<ir::Text> options_of(ir::Program& program, const plan::Choice& choice) {
  std::vector<ir::Text> options;
  for (const plan::TextId option : program.plan().expressions.options[choice.options]) {
    options.push_back(program.texts().load(option));
  }
  return options;
}

}  // namespace pwc::frontend::oozie::el
