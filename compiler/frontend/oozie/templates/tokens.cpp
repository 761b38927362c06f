#include "compiler/frontend/oozie/templates/tokens.h"

#include <algorithm>
#include <array>
#include <optional>

#include <absl/strings/ascii.h>

#include "runtime/support/text.h"

namespace pwc::frontend::oozie::templates {
namespace {

constexpr std::size_t longest_token = 200;

struct TokenForm {
  std::string_view opening;
  std::string_view closing;
};

constexpr TokenForm jinja_form{"{{", "}}"};
constexpr TokenForm bracket_form{"<", ">"};

// Of two forms that start at one place, the longer comes first.
constexpr std::array token_forms{jinja_form, TokenForm{"%%", "%%"}, TokenForm{"@@", "@@"},
                                 TokenForm{"@", "@"}, bracket_form};

constexpr std::array loose_forms{TokenForm{"$", ""}, TokenForm{"__", "__"}, TokenForm{"#", "#"},
                                 TokenForm{"%", "%"}, TokenForm{"[", "]"}};

std::string_view leading_name(std::string_view text) {
  const auto is_part = [](unsigned char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte == '.' || byte == '-';
  };

  const bool starts_well = !text.empty() && (absl::ascii_isalpha(text[0]) || text[0] == '_');
  return starts_well ? text.substr(0, std::ranges::find_if_not(text, is_part) - text.begin()) : "";
}

std::optional<Token> token_at(std::string_view text, std::size_t begin, const TokenForm& form) {
  const std::string_view rest = text.substr(begin + form.opening.size(), longest_token);
  const std::size_t size = rest.find(form.closing);
  if (size == std::string_view::npos) {
    return std::nullopt;
  }

  const std::string_view inner = rest.substr(0, size);
  const Token token{leading_name(support::trimmed(inner)), begin,
                    begin + form.opening.size() + size + form.closing.size()};
  if (token.name.empty()) {
    return std::nullopt;
  }

  // Jinja may have blanks and filters around the name.
  if (form.opening == jinja_form.opening) {
    return inner.find_first_of("{}\n") == inner.npos ? std::optional(token) : std::nullopt;
  }

  // `v@VERSION@` has a token, but `p@ss@word`, `array<string>` and `<br>` have none.
  const bool is_short = inner.size() < 3;
  const bool follows_word =
      form.opening.size() == 1 && begin > 0 && absl::ascii_isalnum(text[begin - 1]);
  const bool is_in_word = follows_word && (is_short || form.opening == bracket_form.opening ||
                                           std::ranges::any_of(inner, absl::ascii_islower));
  const bool is_short_tag = form.opening == bracket_form.opening && is_short;
  return token.name == inner && !is_in_word && !is_short_tag ? std::optional(token) : std::nullopt;
}

std::optional<Token> loose_token_at(std::string_view text, std::size_t begin,
                                    const TokenForm& form) {
  const std::string_view rest = text.substr(begin + form.opening.size(), longest_token);
  const std::size_t size =
      form.closing.empty() ? rest.find_first_of("/:.,- \n") : rest.find(form.closing);

  const std::string_view name = rest.substr(0, size);
  if (name.size() < 3 || name != leading_name(name) ||
      std::ranges::any_of(name, absl::ascii_islower) ||
      (size == rest.npos && !form.closing.empty())) {
    return std::nullopt;
  }
  return Token{name, begin, begin + form.opening.size() + name.size() + form.closing.size()};
}

void add_tokens(std::string_view text, const TokenForm& form, decltype(token_at) read,
                std::vector<Token>& tokens) {
  for (std::size_t at = text.find(form.opening); at != text.npos;) {
    const std::optional<Token> token = read(text, at, form);
    if (token) {
      tokens.push_back(*token);
    }
    at = text.find(form.opening, token ? token->end : at + 1);
  }
}

}  // namespace

std::vector<Token> find_tokens(std::string_view text, Forms forms) {
  std::vector<Token> tokens;

  for (const TokenForm& form : token_forms) {
    if (form.opening != bracket_form.opening || text.find("</") == text.npos) {
      add_tokens(text, form, token_at, tokens);
    }
  }
  if (forms == Forms::WithLoose) {
    for (const TokenForm& form : loose_forms) {
      add_tokens(text, form, loose_token_at, tokens);
    }
  }

  std::ranges::stable_sort(tokens, {}, &Token::begin);
  std::vector<Token> apart;
  for (const Token& token : tokens) {
    if (apart.empty() || apart.back().end <= token.begin) {
      apart.push_back(token);
    }
  }
  return apart;
}

std::string_view name_in_token(std::string_view text) {
  const std::vector<Token> tokens = find_tokens(text, Forms::WithLoose);
  const bool is_whole = !tokens.empty() && tokens[0].begin == 0 && tokens[0].end == text.size();
  return is_whole ? tokens[0].name : "";
}

bool has_template_statements(std::string_view text) {
  constexpr auto marks = std::to_array<std::string_view>(
      {"{% ", "{%-", "{{#", "{{ range ", "{{ if ", "<% ", "<%=", "<%-", "<#if ", "<#list ",
       "<#include ", "#foreach", "#if(", "#if ("});

  return std::ranges::any_of(marks,
                             [&](std::string_view mark) { return text.find(mark) != text.npos; });
}

}  // namespace pwc::frontend::oozie::templates
