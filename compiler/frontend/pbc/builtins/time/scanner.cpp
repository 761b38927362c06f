#include "compiler/frontend/pbc/builtins/time/scanner.h"

#include <algorithm>
#include <cctype>

#include "compiler/frontend/pbc/builtins/time/zones.h"
#include "compiler/frontend/pbc/partial/text_rules.h"

namespace pwc::frontend::pbc::dates {
namespace {

constexpr std::size_t max_digits = 18;

std::string shape_of(const ir::Text& fixed) {
  std::string shape(fixed.literal_before(0));

  for (std::size_t index = 0; index < fixed.holes().size(); ++index) {
    shape.append(std::get<plan::Digits>(fixed.holes()[index].piece).width, '0');
    shape += fixed.literal_before(index + 1);
  }

  const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
  std::ranges::replace_if(shape, is_digit, '0');
  return shape;
}

}  // namespace

Scanner::Scanner(Machine& machine, const ir::Text& text)
    : machine_(machine),
      text_(with_fixed_widths(machine.witness(), text)),
      shape_(shape_of(text_)) {
  machine.spend(std::ssize(shape_) / 4);
}

std::size_t Scanner::digits_ahead() const {
  // Any longer number is refused, so there is no need to count on.
  const std::string_view near = shape().substr(0, 2 * max_digits);
  return std::min(near.find_first_not_of('0'), near.size());
}

std::size_t Scanner::letters_ahead() const {
  const std::string_view rest = shape();
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  return std::ranges::find_if_not(rest, is_letter) - rest.begin();
}

bool Scanner::take(std::string_view word) {
  const bool is_there = upper_case(shape().substr(0, word.size())) == word;
  position_ += is_there ? word.size() : 0;
  return is_there;
}

bool Scanner::take_one_of(std::string_view characters) {
  const bool is_there = !at_end() && characters.find(shape().front()) != std::string_view::npos;
  position_ += is_there ? 1 : 0;
  return is_there;
}

bool Scanner::take_spaces() {
  const std::size_t count = std::min(shape().find_first_not_of(" \t\n\v\f\r"), shape().size());
  position_ += count;
  return count > 0;
}

Number Scanner::take_number(std::size_t count) {
  const std::optional<Number> number =
      count <= max_digits ? as_number(machine_.witness(), take_text(count)) : std::nullopt;
  if (!number) {
    refuse_distant(machine_);
  }
  return *number;
}

std::optional<std::int64_t> Scanner::take_name(std::span<const std::string_view> names) {
  for (std::int64_t index = 0; index < std::ssize(names); ++index) {
    const std::string name = upper_case(names[index]);
    if (take(name) || take(name.substr(0, abbreviation_size))) {
      return index;
    }
  }
  return std::nullopt;
}

std::string Scanner::take_bytes(std::size_t count) {
  return machine_.witness().pin(take_text(count));
}

std::int32_t Scanner::take_nanoseconds(std::size_t count) {
  std::string digits = take_bytes(count);
  digits.resize(9, '0');
  return std::stoi(digits);
}

std::string Scanner::take_zone() {
  const std::string_view rest = shape();

  if (rest.starts_with("+0") || rest.starts_with("-0")) {
    return take_bytes(std::min(rest.find_first_not_of("0:", 1), rest.size()));
  }
  return upper_case(take_bytes(letters_ahead()));
}

ir::Text Scanner::take_text(std::size_t count) {
  const std::size_t begin = position_;
  position_ = std::min(position_ + count, shape_.size());

  machine_.spend(std::ssize(text_.holes()));
  return slice_bytes(machine_.witness(), text_, begin, position_);
}

}  // namespace pwc::frontend::pbc::dates
