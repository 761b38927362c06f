#include "compiler/ir/masked_text.h"

#include <algorithm>
#include <string_view>

namespace pwc::ir {

MaskedText::MaskedText(const Text& text) : holes_(text.holes()) {
  for (std::size_t index = 0; index < holes_.size(); ++index) {
    bytes_ += text.literal_before(index);
    holes_[index].position = bytes_.size();
    bytes_ += mask;
  }
  bytes_ += text.literal_before(holes_.size());
}

Text MaskedText::slice(std::size_t begin, std::size_t end) const {
  const std::string_view bytes = bytes_;
  end = std::min(end, bytes.size());
  begin = std::min(begin, end);

  Text part;
  auto hole = std::ranges::lower_bound(holes_, begin, {}, &Text::Hole::position);
  for (; hole != holes_.end() && hole->position < end; ++hole) {
    part.append_literal(bytes.substr(begin, hole->position - begin)).append_hole(hole->piece);
    begin = hole->position + 1;
  }
  return part.append_literal(bytes.substr(begin, end - begin));
}

}  // namespace pwc::ir
