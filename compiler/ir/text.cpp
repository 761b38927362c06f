#include "compiler/ir/text.h"

#include <stdexcept>

namespace pwc::ir {

const std::string& Text::expect_constant() const {
  if (!is_constant()) {
    throw std::logic_error("a text that depends on the run was taken for a constant");
  }
  return literal_;
}

std::string_view Text::literal_before(std::size_t index) const {
  const std::size_t begin = index == 0 ? 0 : holes_[index - 1].position;
  const std::size_t end = index < holes_.size() ? holes_[index].position : literal_.size();
  return std::string_view(literal_).substr(begin, end - begin);
}

Text Text::slice(std::size_t begin, std::size_t end) const {
  const std::string_view literal = literal_;
  Text part;

  for (const Hole& hole : holes_) {
    if (begin <= hole.position && hole.position <= end) {
      part.append_literal(literal.substr(begin, hole.position - begin)).append_hole(hole.piece);
      begin = hole.position;
    }
  }
  part.append_literal(literal.substr(begin, end - begin));
  return part;
}

Text& Text::append(const Text& other) {
  // The holes are copied by index, since `other` may be this text.
  const std::size_t start = holes_.size();
  const std::size_t count = other.holes_.size();
  holes_.resize(start + count);

  for (std::size_t index = 0; index < count; ++index) {
    const Hole& hole = other.holes_[index];
    holes_[start + index] = {literal_.size() + hole.position, hole.piece};
  }

  literal_ += other.literal_;
  return *this;
}

Text& Text::append_literal(std::string_view literal) {
  literal_ += literal;
  return *this;
}

Text& Text::append_hole(const plan::Piece& piece) {
  holes_.push_back({literal_.size(), piece});
  return *this;
}

}  // namespace pwc::ir
