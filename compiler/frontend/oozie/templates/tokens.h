// Deploy scripts fill in tokens such as `@name@`, `{{ name }}`, `%%name%%` and `<NAME>`. Oozie
// knows none of them, and nothing in the sources declares them, so they are known by their looks.
// Such a text may as well be meant, so only a setting with that very spelling fills it in.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace pwc::frontend::oozie::templates {

struct Token {
  std::string_view name;
  std::size_t begin = 0;
  std::size_t end = 0;
};

enum class Forms : std::uint8_t {
  Usual,

  // A name in upper case may also be written as `$NAME`, `__NAME__`, `#NAME#`, `%NAME%` or
  // `[NAME]`. These are more often meant as text.
  WithLoose
};

// The tokens are in order, and do not overlap.
std::vector<Token> find_tokens(std::string_view text, Forms forms = Forms::Usual);

// The result is the name in a text that is one token, and is empty for any other text.
std::string_view name_in_token(std::string_view text);

// A text with the loops or conditions of Jinja, ERB, FreeMarker or Velocity has no one shape.
bool has_template_statements(std::string_view text);

}  // namespace pwc::frontend::oozie::templates
