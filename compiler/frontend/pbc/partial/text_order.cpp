// The comparisons of text_rules.h are here. Texts that are laid out alike, as two dates are,
// compare as their numbers do. Any others are compared on every day.

#include <algorithm>
#include <vector>

#include "compiler/frontend/pbc/partial/text_cursor.h"
#include "compiler/frontend/pbc/partial/text_rules.h"

namespace pwc::frontend::pbc {
namespace {

// An alignment walks two texts side by side. The first difference that is not 0 decides their
// order, and failing that, the last word does.
class Alignment {
 public:
  Alignment(Witness& witness, const ir::Text& left, const ir::Text& right)
      : witness_(witness), left_(witness, left), right_(witness, right) {
    while (!last_word_ && step()) {
    }
  }

  // This is true if the texts differ on every day.
  bool always_differ() const { return last_word_ && *last_word_ != 0; }

  // The result is empty when the texts are not laid out alike.
  std::optional<ir::Number> order() const;

 private:
  bool step();
  bool step_over_hole();
  bool read_pair(const std::function<std::optional<ir::Number>(TextCursor&)>& read);

  Witness& witness_;
  TextCursor left_;
  TextCursor right_;
  std::vector<ir::Number> differences_;
  std::optional<std::int64_t> last_word_;
};

// For ordering, the end counts as -1, and any digit of a hole as '0'.
std::optional<int> next_byte(const Witness& witness, const TextCursor& cursor) {
  if (cursor.at_end()) {
    return -1;
  }
  if (cursor.hole() == nullptr) {
    return static_cast<unsigned char>(cursor.literal().front());
  }
  return fixed_width(witness, *cursor.hole()) ? std::optional<int>('0') : std::nullopt;
}

bool Alignment::step() {
  if (read_pair(&TextCursor::read_date)) {
    return true;
  }
  if (left_.hole() != nullptr || right_.hole() != nullptr) {
    return step_over_hole();
  }

  const int difference = *next_byte(witness_, left_) - *next_byte(witness_, right_);
  if (difference != 0 || left_.at_end()) {
    last_word_ = std::clamp(difference, -1, 1);
    return true;
  }

  left_.skip_bytes(1);
  right_.skip_bytes(1);
  return true;
}

bool Alignment::step_over_hole() {
  if (left_.hole() != nullptr && right_.hole() != nullptr && *left_.hole() == *right_.hole()) {
    left_.skip_hole();
    right_.skip_hole();
    return true;
  }

  const std::optional<int> left = next_byte(witness_, left_);
  const std::optional<int> right = next_byte(witness_, right_);
  if (!left || !right) {
    return false;
  }

  const auto is_digit = [](int byte) { return byte >= '0' && byte <= '9'; };
  if (!is_digit(*left) || !is_digit(*right)) {
    last_word_ = *left < *right ? -1 : 1;
    return true;
  }

  const plan::Piece& hole = left_.hole() != nullptr ? *left_.hole() : *right_.hole();
  const int width = *fixed_width(witness_, hole);
  return read_pair([&](TextCursor& cursor) { return cursor.read_digits(width); });
}

bool Alignment::read_pair(const std::function<std::optional<ir::Number>(TextCursor&)>& read) {
  TextCursor left = left_;
  TextCursor right = right_;

  const std::optional<ir::Number> first = read(left);
  const std::optional<ir::Number> second = first ? read(right) : std::nullopt;
  if (!second) {
    return false;
  }

  left_ = left;
  right_ = right;

  const ir::Number difference = witness_.algebra().subtract(*first, *second);
  const std::optional<std::int64_t> fixed = difference.constant();
  if (!fixed) {
    differences_.push_back(difference);
  } else if (*fixed != 0) {
    last_word_ = *fixed < 0 ? -1 : 1;
  }
  return true;
}

std::optional<ir::Number> Alignment::order() const {
  constexpr std::int64_t safe_factor = std::int64_t{1} << 31;

  if (!last_word_) {
    return std::nullopt;
  }

  // Each difference outweighs all that follow it.
  ir::Number sum = *last_word_;
  for (auto difference = differences_.rbegin(); difference != differences_.rend(); ++difference) {
    const ir::Bounds rest = witness_.bounds(sum);
    if (!rest.within(-safe_factor, safe_factor) ||
        !witness_.bounds(*difference).within(-safe_factor, safe_factor)) {
      return std::nullopt;
    }

    const std::int64_t weight = std::max(-rest.low, rest.high) + 1;
    sum = witness_.algebra().add(witness_.algebra().multiply(*difference, weight), sum);
  }
  return sum;
}

ir::Number order_by_day(Witness& witness, const ir::Text& left, const ir::Text& right) {
  const bool reads_item = (witness.texts().variables(left) | witness.texts().variables(right)).item;
  if (reads_item || witness.is_narrow()) {
    return std::clamp(witness.pin(left).compare(witness.pin(right)), -1, 1);
  }
  return witness.tabulator().order(left, right);
}

bool have_different_endings(const ir::Text& left, const ir::Text& right) {
  const std::string_view first = left.literal_before(left.holes().size());
  const std::string_view second = right.literal_before(right.holes().size());
  return !first.ends_with(second) && !second.ends_with(first);
}

}  // namespace

ir::Number order_of(Witness& witness, const ir::Text& left, const ir::Text& right) {
  if (left.is_constant() && right.is_constant()) {
    return std::clamp(left.constant()->compare(*right.constant()), -1, 1);
  }

  const std::optional<ir::Number> order = Alignment(witness, left, right).order();
  return order ? *order : order_by_day(witness, left, right);
}

bool are_equal(Witness& witness, const ir::Text& left, const ir::Text& right) {
  if (left.is_constant() && right.is_constant()) {
    return left == right;
  }
  if (have_different_endings(left, right)) {
    return false;
  }

  const Alignment alignment(witness, left, right);
  if (alignment.always_differ()) {
    return false;
  }

  const std::optional<ir::Number> order = alignment.order();
  return witness.equal(order ? *order : order_by_day(witness, left, right), 0);
}

}  // namespace pwc::frontend::pbc
