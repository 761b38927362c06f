#include "compiler/frontend/pbc/syntax/unexpected.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"

namespace pwc::frontend::pbc::syntax {
namespace {

using diagnostics::Diagnostic;

bool is_any(const Token& token, std::initializer_list<int> types) {
  return std::ranges::find(types, token.type) != types.end();
}

bool starts_value(const Token& token) {
  return is_any(token, {Pbc::IDENTIFIER,     Pbc::LOCAL,           Pbc::CONSTANT,
                        Pbc::LABEL,          Pbc::LABEL_BEGIN,     Pbc::INSTANCE_VARIABLE,
                        Pbc::CLASS_VARIABLE, Pbc::GLOBAL_VARIABLE, Pbc::NUMBER,
                        Pbc::STRING,         Pbc::SYMBOL,          Pbc::NIL_VALUE,
                        Pbc::TRUE_VALUE,     Pbc::FALSE_VALUE,     Pbc::SELF,
                        Pbc::STRING_BEGIN,   Pbc::SYMBOL_BEGIN,    Pbc::REGEXP_BEGIN,
                        Pbc::GROUP_BEGIN,    Pbc::ARRAY_BEGIN,     Pbc::HASH_BEGIN,
                        Pbc::LAMBDA});
}

class Explainer {
 public:
  Explainer(const Unexpected& unexpected, const Code& code, const Tokens& tokens)
      : code_(code),
        tokens_(tokens),
        rule_(unexpected.rule),
        opener_(*unexpected.rule_start),
        found_(*unexpected.token),
        before_(&found_ == &tokens.list.front() ? found_ : *(&found_ - 1)) {}

  Diagnostic explain() const {
    if (std::optional<Diagnostic> error = runaway_string()) {
      return *error;
    }
    if (tokens_.mistake && (found_.type == Pbc::MISTAKE || is_opener_unclosed())) {
      return *tokens_.mistake;
    }

    for (const auto attempt : {&Explainer::missing_value, &Explainer::misplaced_keyword,
                               &Explainer::misplaced_sign, &Explainer::missing_separator}) {
      if (std::optional<Diagnostic> error = (this->*attempt)()) {
        return *error;
      }
    }
    return at_found("unexpected " + describe(found_));
  }

 private:
  // A missing quote shows only at the next one, which closes the string and leaves text outside.
  std::optional<Diagnostic> runaway_string() const {
    const Token* start = literal_before();
    if (start == nullptr || !is_one_of(text(start->place).front(), "'\"")) {
      return std::nullopt;
    }

    const Place whole{start->place.begin, before_.place.end};
    const bool touches = whole.end < code_.text.size() && !is_space(code_.text[whole.end]);
    if (!touches || text(whole).find('\n') == std::string_view::npos) {
      return std::nullopt;
    }

    Diagnostic error = syntax_error(code_, {whole.begin, whole.begin + 1},
                                    "this string seems to lack its closing quote");
    error.note(code_.origin(whole.end - 1, whole.end), "it runs on to this quote");
    return error;
  }

  std::optional<Diagnostic> missing_value() const {
    if (rule_ != Pbc::RuleTerm && rule_ != Pbc::RuleArgument) {
      return std::nullopt;
    }
    if (found_.type == Pbc::LABEL) {
      return std::nullopt;
    }

    Diagnostic error = syntax_error(code_, before_.place,
                                    fmt::format("expected a value after {}", describe(before_)));
    if (found_.place.begin != found_.place.end) {
      error.note(span(found_), fmt::format("{} comes instead", describe(found_)));
    }
    return error;
  }

  std::optional<Diagnostic> misplaced_keyword() const {
    if (rule_ == Pbc::RuleCaseExpression && !is_any(found_, {Pbc::ELSIF, Pbc::RESCUE})) {
      return at_found(fmt::format("expected `when`, but found {}", describe(found_)));
    }
    if (rule_ == Pbc::RuleThen && found_.type == Pbc::BLOCK_BEGIN) {
      return braces_after_condition();
    }
    if (!is_any(found_, {Pbc::ELSE, Pbc::ELSIF, Pbc::WHEN, Pbc::RESCUE, Pbc::ENSURE})) {
      return std::nullopt;
    }

    Diagnostic error = at_found(fmt::format("{} is out of place here", describe(found_)));
    if (rule_ != Pbc::RuleLine) {
      error.note(span(opener_),
                 fmt::format("it is inside this {}; is a closer missing?", describe(opener_)));
    }
    return error;
  }

  Diagnostic braces_after_condition() const {
    return at_found("unexpected " + describe(found_),
                    "the body goes on the lines after the condition, and ends with `end`");
  }

  std::optional<Diagnostic> misplaced_sign() const {
    const std::string message = "unexpected " + describe(found_);
    const bool starts_line = is_any(before_, {Pbc::NEWLINE, Pbc::BLOCK_BEGIN});

    if (found_.type == Pbc::LABEL && (starts_line || &before_ == &found_)) {
      const std::string_view name = text({found_.place.begin, found_.place.end - 1});
      return at_found(message, fmt::format("a setting has no colon: write `{} VALUE`", name));
    }
    if (found_.type == Pbc::ARROW && !is_in_list()) {
      return at_found(message,
                      "a pair belongs in a hash or among arguments; pwc has no pattern matching");
    }
    if (found_.type == Pbc::BLOCK_BEGIN) {
      return at_found(message,
                      "a block follows a method's name or its parentheses: `step(1) { ... }`");
    }
    if (starts_line && is_any(found_, {Pbc::BINARY, Pbc::AND_OR, Pbc::COMMA, Pbc::QUESTION,
                                       Pbc::COLON, Pbc::ASSIGN})) {
      return at_found(message, "to continue a statement, put this at the end of the line before");
    }
    return std::nullopt;
  }

  std::optional<Diagnostic> missing_separator() const {
    const bool is_line_end = found_.type == Pbc::NEWLINE && is_in_list();
    if (!is_line_end && !starts_value(found_)) {
      return std::nullopt;
    }

    if (is_line_end && (&found_ + 1)->type == Pbc::COMMA) {
      return syntax_error(code_, (&found_ + 1)->place, "a line cannot start with `,`",
                          "put it at the end of the line before");
    }

    const bool follows_method =
        !is_line_end && is_any(before_, {Pbc::IDENTIFIER, Pbc::METHOD_NAME});
    Diagnostic error = at_found(fmt::format("unexpected {} after a value", describe(found_)));

    if (is_in_list()) {
      error =
          syntax_error(code_, {before_.place.end, before_.place.end}, "a comma is missing here");
    } else if (!follows_method) {
      error.help("put an operator between the two, or start a new line");
    }

    if (follows_method) {
      error.help(
          fmt::format("to pass arguments to {} here, put them in parentheses", describe(before_)));
    } else if (before_.place.end == found_.place.begin && literal_before() != nullptr) {
      error.help("a quote inside a string needs a backslash before it");
    }
    return error;
  }

  // The first token of the literal that ends just before the unexpected one.
  const Token* literal_before() const {
    if (before_.type == Pbc::STRING && before_.place.begin != before_.place.end) {
      return &before_;
    }
    if (before_.type != Pbc::LITERAL_END) {
      return nullptr;
    }

    int depth = 0;
    for (const Token* token = &before_;; --token) {
      if (token->type == Pbc::LITERAL_END) {
        ++depth;
      } else if (is_any(*token, {Pbc::STRING_BEGIN, Pbc::SYMBOL_BEGIN, Pbc::REGEXP_BEGIN,
                                 Pbc::BACKTICK_BEGIN, Pbc::LABEL_BEGIN}) &&
                 --depth == 0) {
        return token->place.begin != token->place.end ? token : nullptr;
      }
    }
  }

  bool is_in_list() const {
    return rule_ == Pbc::RuleArguments || rule_ == Pbc::RuleCollection ||
           rule_ == Pbc::RuleSuffix || rule_ == Pbc::RuleParameters;
  }

  // What follows a bracket that lacks its closer rarely makes sense inside it.
  bool is_opener_unclosed() const {
    return rule_ != Pbc::RuleLine && tokens_.mistake && tokens_.mistake->span == span(opener_);
  }

  std::string describe(const Token& token) const {
    if (token.type == end_of_code) {
      return "end of the code";
    }
    if (is_any(token, {Pbc::STRING, Pbc::STRING_BEGIN, Pbc::LITERAL_END})) {
      return "string";
    }
    if (token.place.begin == token.place.end) {
      return "end of the statement";
    }

    constexpr std::size_t longest = 40;
    const std::string_view spelling = text(token.place);
    const bool is_short =
        spelling.size() <= longest && spelling.find('\n') == std::string_view::npos;
    return is_short ? fmt::format("`{}`", spelling) : "text";
  }

  Diagnostic at_found(std::string message, std::string help = {}) const {
    return syntax_error(code_, found_.place, std::move(message), std::move(help));
  }

  source::Span span(const Token& token) const {
    return code_.origin(token.place.begin, token.place.end);
  }

  std::string_view text(Place place) const {
    return std::string_view(code_.text).substr(place.begin, place.end - place.begin);
  }

  const Code& code_;
  const Tokens& tokens_;
  std::size_t rule_;
  const Token& opener_;
  const Token& found_;
  const Token& before_;
};

}  // namespace

diagnostics::Diagnostic explain(const Unexpected& unexpected, const Code& code,
                                const Tokens& tokens) {
  return Explainer(unexpected, code, tokens).explain();
}

}  // namespace pwc::frontend::pbc::syntax
