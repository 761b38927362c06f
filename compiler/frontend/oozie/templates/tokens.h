// Deploy scripts fill in tokens such as `@name@`, `{{ name }}`, `%%name%%` and `<NAME>`. Oozie
// knows none of them, and nothing in the sources declares them, so they are known by their looks.

#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace pwc::frontend::oozie::templates {

struct Token {
  std::string_view name;
  std::size_t begin = 0;
  std::size_t end = 0;
};

// In XML as it is saved, a name in angle brackets is a tag.
enum class Brackets : bool { AreTags, AreTokens };

// The tokens are in order, and do not overlap.
std::vector<Token> find_tokens(std::string_view text, Brackets brackets = Brackets::AreTokens);

// A text with the loops or conditions of Jinja, ERB, FreeMarker or Velocity has no one shape.
bool has_template_statements(std::string_view text);

}  // namespace pwc::frontend::oozie::templates
