// Masking turns a text with holes into plain bytes, for code that parses it with a string's own
// methods.

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "compiler/ir/text.h"

namespace pwc::ir {

class MaskedText {
 public:
  // The mask stands for a hole. No syntax that is parsed this way gives it a meaning.
  static constexpr char mask = '\0';

  explicit MaskedText(const Text& text);

  const std::string& bytes() const { return bytes_; }

  // A slice is the text that the bytes from `begin` up to `end` stand for.
  Text slice(std::size_t begin, std::size_t end = std::string::npos) const;

 private:
  std::string bytes_;

  // Each hole has the position of its mask.
  std::vector<Text::Hole> holes_;
};

}  // namespace pwc::ir
