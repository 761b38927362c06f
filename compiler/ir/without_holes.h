#pragma once

#include <string>

#include "compiler/ir/text.h"

namespace pwc::ir {

class WithoutHoles {
 public:
  const std::string& operator()(const Text& text) const { return text.literal_; }
};

// The literal parts of a text are run together. The result is no value which a text with holes has,
// so it is only for a reader that means to look past them. No built-in method includes this header.
inline constexpr WithoutHoles without_holes;

}  // namespace pwc::ir
