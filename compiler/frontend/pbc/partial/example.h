#pragma once

#include <string>

#include <fmt/format.h>

#include "compiler/frontend/pbc/partial/witness.h"

namespace pwc::frontend::pbc {

// A finding may show what a text is on the witness day, with no guard. No script may get that, so
// an Example can be formatted and nothing else.
class Example {
 public:
  Example(const Witness& witness, const ir::Text& text)
      : text_(witness.texts().render(text, witness.tabulator().moment(witness.day()))) {}

 private:
  friend fmt::formatter<Example>;

  std::string text_;
};

}  // namespace pwc::frontend::pbc

template <>
struct fmt::formatter<pwc::frontend::pbc::Example> : fmt::formatter<fmt::string_view> {
  auto format(const pwc::frontend::pbc::Example& example, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(example.text_, context);
  }
};
