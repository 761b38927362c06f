#include "compiler/frontend/pbc/partial/text_cursor.h"

#include <string>

namespace pwc::frontend::pbc {
namespace {

constexpr std::int64_t days_in_every_month = 28;

// The fields give a day only if they are plainly those of one day.
std::optional<ir::Number> day_with_fields(ir::Algebra& algebra, ir::Number year, ir::Number month,
                                          ir::Number day) {
  if (year.is_constant() && month.is_constant() && day.is_constant()) {
    return time::to_day(*year.constant(), *month.constant(), *day.constant());
  }

  const std::optional<plan::Node> field = algebra.match(month, plan::Op::Month);
  if (!field || month != month.term()) {
    return std::nullopt;
  }

  const ir::Number source = algebra.load(field->left);
  if (year != algebra.year(source)) {
    return std::nullopt;
  }

  if (const auto fixed = day.constant(); fixed && *fixed >= 1 && *fixed <= days_in_every_month) {
    return algebra.add(algebra.month_start(source), *fixed - 1);
  }
  return day == algebra.day_of_month(source) ? std::optional(source) : std::nullopt;
}

}  // namespace

std::optional<int> fixed_width(const Witness& witness, const plan::Piece& piece) {
  const auto* digits = std::get_if<plan::Digits>(&piece);
  if (digits == nullptr) {
    return std::nullopt;
  }

  const ir::Bounds bounds = witness.bounds(witness.algebra().load(digits->number));
  if (bounds.low < 0 || digits->width > most_digits) {
    return std::nullopt;
  }

  const int shortest = static_cast<int>(std::to_string(bounds.low).size());
  const int longest = static_cast<int>(std::to_string(bounds.high).size());
  if (digits->pad == '0' && longest <= digits->width) {
    return digits->width;
  }

  const bool is_fixed = shortest == longest && longest >= digits->width && longest <= most_digits;
  return is_fixed ? std::optional(longest) : std::nullopt;
}

std::string_view TextCursor::literal() const {
  const std::size_t start = next_hole_ == 0 ? 0 : text_->holes()[next_hole_ - 1].position;
  return text_->literal_before(next_hole_).substr(position_ - start);
}

const plan::Piece* TextCursor::hole() const {
  const bool is_next = next_hole_ < text_->holes().size() && literal().empty();
  return is_next ? &text_->holes()[next_hole_].piece : nullptr;
}

std::optional<ir::Number> TextCursor::read_digits(int width) {
  if (const plan::Piece* piece = hole()) {
    if (fixed_width(*witness_, *piece) != width) {
      return std::nullopt;
    }
    skip_hole();
    return witness_->algebra().load(std::get<plan::Digits>(*piece).number);
  }

  const std::string_view digits = literal().substr(0, width);
  if (std::ssize(digits) != width) {
    return std::nullopt;
  }

  std::int64_t number = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9') {
      return std::nullopt;
    }
    number = number * 10 + (digit - '0');
  }

  skip_bytes(width);
  return ir::Number(number);
}

std::optional<ir::Number> TextCursor::read_date() {
  TextCursor ahead = *this;

  const std::optional<ir::Number> year = ahead.read_digits(4);
  if (!year || !ahead.read_dash()) {
    return std::nullopt;
  }

  const std::optional<ir::Number> month = ahead.read_digits(2);
  if (!month || !ahead.read_dash()) {
    return std::nullopt;
  }

  const std::optional<ir::Number> day = ahead.read_digits(2);
  if (!day) {
    return std::nullopt;
  }

  const std::optional<ir::Number> date = day_with_fields(witness_->algebra(), *year, *month, *day);
  if (date) {
    *this = ahead;
  }
  return date;
}

bool TextCursor::read_dash() {
  if (!literal().starts_with('-')) {
    return false;
  }
  skip_bytes(1);
  return true;
}

}  // namespace pwc::frontend::pbc
