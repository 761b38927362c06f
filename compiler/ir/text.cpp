#include "compiler/ir/text.h"

namespace pwc::ir {

std::string_view Text::literal_before(std::size_t index) const {
  const std::size_t begin = index == 0 ? 0 : holes_[index - 1].position;
  const std::size_t end = index < holes_.size() ? holes_[index].position : literal_.size();
  return std::string_view(literal_).substr(begin, end - begin);
}

Text& Text::append(const Text& other) {
  // By index, since `other` may be this text.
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
