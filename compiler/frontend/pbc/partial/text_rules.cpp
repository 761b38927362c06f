#include "compiler/frontend/pbc/partial/text_rules.h"

#include <algorithm>

#include "compiler/frontend/pbc/partial/secret_holes.h"
#include "compiler/frontend/pbc/partial/text_cursor.h"
#include "compiler/ir/digits.h"

namespace pwc::frontend::pbc {
namespace {

ir::Text unrolled_join(Witness& witness, const plan::Joined& join) {
  ir::Algebra& algebra = witness.algebra();

  const ir::Number first = algebra.load(join.span.first);
  const ir::Number distance = algebra.subtract(algebra.load(join.span.last), first);
  const std::int64_t count = witness.pin(algebra.divide(distance, join.span.step)) + 1;

  const ir::Text item = witness.texts().load(join.item);
  const std::string separator = algebra.expressions().strings[join.separator];

  ir::Text text;
  for (std::int64_t index = 0; index < count; ++index) {
    witness.tabulator().budget().spend(Budget::units_per_step + std::ssize(item.literals()));

    text.append_literal(index == 0 ? "" : separator);
    text.append(witness.texts().with_item(item, algebra.add(first, index * join.span.step)));
  }
  return text;
}

// The number must not be negative. The guard is on how many digits it has, or on its having at most
// `least`.
int pin_length(Witness& witness, ir::Number number, int least) {
  int length = least;
  while (length <= most_digits && !witness.less(number, ir::power_of_ten(length))) {
    ++length;
  }
  return length;
}

ir::Text fixed_digits(Witness& witness, const plan::Digits& digits) {
  ir::Algebra& algebra = witness.algebra();
  ir::Number number = algebra.load(digits.number);

  ir::Text text;
  if (const std::optional<int> width = fixed_width(witness, digits)) {
    return text.append_hole(plan::Digits{digits.number, static_cast<std::uint8_t>(*width), '0'});
  }

  const bool is_negative = witness.less(number, 0);
  if (is_negative) {
    number = algebra.subtract(0, number);
  }

  const int room = digits.width - (is_negative ? 1 : 0);
  const int length = pin_length(witness, number, digits.pad == '0' ? std::max(room, 1) : 1);
  if (length > most_digits || witness.less(number, 0)) {
    return open_hole(witness, digits);
  }

  text.append_literal(std::string(std::max(room - length, 0), ' '));
  text.append_literal(is_negative ? "-" : "");
  return text.append_hole(
      plan::Digits{algebra.store(number), static_cast<std::uint8_t>(length), '0'});
}

ir::Text fixed_hole(Witness& witness, const plan::Piece& hole) {
  if (const auto* digits = std::get_if<plan::Digits>(&hole)) {
    return fixed_digits(witness, *digits);
  }
  return with_fixed_widths(witness, open_hole(witness, hole));
}

// A slicer collects the part of a text that lies between two byte positions.
class Slicer {
 public:
  Slicer(Witness& witness, std::size_t begin, std::size_t end)
      : witness_(witness), begin_(begin), end_(end) {}

  bool is_done() const { return position_ >= end_; }

  const ir::Text& slice() const { return slice_; }

  // The text's holes must have fixed widths.
  void add(const ir::Text& text) {
    for (std::size_t index = 0; index < text.holes().size(); ++index) {
      add_literal(text.literal_before(index));
      add_digits(std::get<plan::Digits>(text.holes()[index].piece));
    }
    add_literal(text.literal_before(text.holes().size()));
  }

  void add_literal(std::string_view literal) {
    const auto [first, count] = advance(literal.size());
    slice_.append_literal(literal.substr(first, count));
  }

 private:
  void add_digits(const plan::Digits& digits) {
    const auto [first, count] = advance(digits.width);
    if (count == 0) {
      return;
    }

    ir::Algebra& algebra = witness_.algebra();
    const ir::Number number =
        ir::some_digits(algebra, algebra.load(digits.number), digits.width, first, count);
    slice_.append(witness_.texts().digits(number, static_cast<int>(count)));
  }

  // The result says which of the next `length` bytes are wanted: the first, and how many.
  std::pair<std::size_t, std::size_t> advance(std::size_t length) {
    const std::size_t start = position_;
    position_ += length;

    const std::size_t first = std::clamp(begin_, start, position_);
    return {first - start, std::clamp(end_, first, position_) - first};
  }

  Witness& witness_;
  std::size_t begin_;
  std::size_t end_;
  std::size_t position_ = 0;
  ir::Text slice_;
};

}  // namespace

bool is_empty(Witness& witness, const ir::Text& text) {
  // An empty value is not taken for a secret.
  const auto is_never_empty = [](const ir::Text::Hole& hole) {
    return std::holds_alternative<plan::Digits>(hole.piece) ||
           std::holds_alternative<plan::Call>(hole.piece);
  };
  if (!text.literals().empty() || std::ranges::any_of(text.holes(), is_never_empty)) {
    return false;
  }

  // A join is only ever made of a span that has items.
  for (const ir::Text::Hole& hole : text.holes()) {
    const auto* join = std::get_if<plan::Joined>(&hole.piece);
    if (join != nullptr && !witness.texts().load(join->item).literals().empty()) {
      return false;
    }
  }
  return are_equal(witness, text, "");
}

std::optional<ir::Number> as_date(Witness& witness, const ir::Text& text) {
  TextCursor cursor(witness, text);
  const std::optional<ir::Number> day = cursor.read_date();
  return cursor.at_end() ? day : std::nullopt;
}

std::optional<ir::Number> as_number(Witness& witness, const ir::Text& text) {
  ir::Algebra& algebra = witness.algebra();

  if (text.literals().empty() && text.holes().size() == 1) {
    const auto* digits = std::get_if<plan::Digits>(&text.holes().front().piece);
    return digits != nullptr ? std::optional(algebra.load(digits->number)) : std::nullopt;
  }

  ir::Number number = 0;
  int length = 0;
  for (TextCursor cursor(witness, text); !cursor.at_end();) {
    const int width =
        cursor.hole() != nullptr ? fixed_width(witness, *cursor.hole()).value_or(1) : 1;
    const std::optional<ir::Number> digits = cursor.read_digits(width);

    length += width;
    if (!digits || length > most_digits) {
      return std::nullopt;
    }
    number = algebra.add(algebra.multiply(number, ir::power_of_ten(width)), *digits);
  }
  return length > 0 ? std::optional(number) : std::nullopt;
}

ir::Text with_fixed_widths(Witness& witness, const ir::Text& text) {
  ir::Text fixed;
  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    fixed.append_literal(text.literal_before(index));
    fixed.append(fixed_hole(witness, text.holes()[index].piece));
  }
  return fixed.append_literal(text.literal_before(text.holes().size()));
}

ir::Text open_hole(Witness& witness, const plan::Piece& hole) {
  ir::Algebra& algebra = witness.algebra();

  if (const auto* digits = std::get_if<plan::Digits>(&hole)) {
    const std::int64_t value = witness.pin(algebra.load(digits->number));
    return witness.texts().digits(value, digits->width, digits->pad);
  }

  if (const auto* choice = std::get_if<plan::Choice>(&hole)) {
    const std::int64_t index = witness.pin(algebra.load(choice->index));
    const std::span<const plan::TextId> options = algebra.expressions().options[choice->options];
    return witness.texts().load(
        options[std::clamp<std::int64_t>(index, 0, std::ssize(options) - 1)]);
  }

  if (const auto* joined = std::get_if<plan::Joined>(&hole)) {
    return unrolled_join(witness, *joined);
  }
  throw SecretIsRead{};
}

ir::Text slice_bytes(Witness& witness, const ir::Text& text, std::size_t begin, std::size_t end) {
  Slicer slicer(witness, begin, end);

  // Holes after the slice do not matter, and so are not pinned.
  for (std::size_t index = 0; index <= text.holes().size() && !slicer.is_done(); ++index) {
    slicer.add_literal(text.literal_before(index));
    if (index < text.holes().size() && !slicer.is_done()) {
      slicer.add(fixed_hole(witness, text.holes()[index].piece));
    }
  }
  return slicer.slice();
}

}  // namespace pwc::frontend::pbc
