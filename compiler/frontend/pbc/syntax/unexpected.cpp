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

bool is_written(const Token& token) {
  return token.place.begin != token.place.end;
}

bool starts_literal(const Token& token) {
  return is_any(token, {Pbc::STRING_BEGIN, Pbc::SYMBOL_BEGIN, Pbc::REGEXP_BEGIN,
                        Pbc::BACKTICK_BEGIN, Pbc::LABEL_BEGIN});
}

bool starts_value(const Token& token) {
  return starts_literal(token) ||
         is_any(token,
                {Pbc::IDENTIFIER, Pbc::LOCAL, Pbc::CONSTANT, Pbc::LABEL, Pbc::INSTANCE_VARIABLE,
                 Pbc::CLASS_VARIABLE, Pbc::GLOBAL_VARIABLE, Pbc::NUMBER, Pbc::STRING, Pbc::SYMBOL,
                 Pbc::NIL_VALUE, Pbc::TRUE_VALUE, Pbc::FALSE_VALUE, Pbc::SELF, Pbc::GROUP_BEGIN,
                 Pbc::ARRAY_BEGIN, Pbc::HASH_BEGIN, Pbc::LAMBDA});
}

// The usual mistakes are tried in turn.
class Explainer {
 public:
  Explainer(const Unexpected& unexpected, const Code& code, const Tokens& tokens)
      : code_(code),
        tokens_(tokens),
        rule_(unexpected.rule),
        opener_(*unexpected.rule_start),
        found_(*unexpected.token),
        before_(previous(found_)) {}

  Diagnostic explain() const {
    // A `?` or a `->` that lacks its second half runs on into the next statement.
    const bool is_in_unclosed = is_any(opener_, {Pbc::QUESTION, Pbc::LAMBDA}) && tokens_.mistake &&
                                tokens_.mistake->diagnostic.location == location(opener_);
    if (is_in_unclosed) {
      return tokens_.mistake->diagnostic;
    }

    for (const auto attempt :
         {&Explainer::other_language, &Explainer::missing_value, &Explainer::misplaced_keyword,
          &Explainer::misplaced_pair, &Explainer::misplaced_sign, &Explainer::misplaced_statement,
          &Explainer::missing_comma, &Explainer::two_values}) {
      if (std::optional<Diagnostic> error = (this->*attempt)()) {
        return *error;
      }
    }
    return unexpected();
  }

 private:
  std::optional<Diagnostic> other_language() const {
    const Token* literal = literal_before();
    if (literal != nullptr && text({literal->place.begin, before_.place.end}) == "//") {
      return syntax_error(code_, {literal->place.begin, before_.place.end},
                          "`//` does not start a comment", "use `#`");
    }

    const std::string_view rest = std::string_view(code_.text).substr(found_.place.begin);
    if (rest.starts_with("<<<<<<<")) {
      return syntax_error(code_, found_.place, "a merge conflict is still marked here");
    }

    const Place two{previous(before_).place.begin, before_.place.end};
    if (before_.type == Pbc::PREFIX && (text(two) == "++" || text(two) == "--")) {
      const std::string_view sign = text(before_.place);
      return syntax_error(code_, two, fmt::format("there is no `{}` operator", text(two)),
                          fmt::format("write `{}= 1`", sign))
          .fix(std::string(text(two)), fmt::format(" {}= 1", sign));
    }
    return std::nullopt;
  }

  std::optional<Diagnostic> missing_value() const {
    const bool wants_name = rule_ == Pbc::RuleSuffix && is_any(before_, {Pbc::DOT, Pbc::SCOPE});
    const bool wants_value = rule_ == Pbc::RuleTerm || rule_ == Pbc::RuleArgument;
    if (!wants_name && !wants_value) {
      return std::nullopt;
    }

    Diagnostic error = syntax_error(
        code_, before_.place,
        fmt::format("expected a {} after {}", wants_name ? "name" : "value", describe(before_)));
    if (is_written(found_)) {
      error.note(location(found_), fmt::format("{} comes instead", describe(found_)));
    }
    return error;
  }

  std::optional<Diagnostic> misplaced_keyword() const {
    if (rule_ == Pbc::RuleWhenClause && &opener_ == &found_) {
      return syntax_error(code_, found_.place,
                          fmt::format("expected `when`, but found {}", describe(found_)));
    }
    if (rule_ == Pbc::RuleLoop && opener_.type == Pbc::FOR && found_.type == Pbc::NEWLINE) {
      return syntax_error(code_, opener_.place, "this `for` has no `in`", "write `for x in list`");
    }
    if (!is_any(found_, {Pbc::ELSE, Pbc::ELSIF, Pbc::WHEN, Pbc::RESCUE, Pbc::ENSURE})) {
      return std::nullopt;
    }

    Diagnostic error =
        syntax_error(code_, found_.place, fmt::format("{} is out of place here", describe(found_)));
    if (rule_ != Pbc::RuleLine && is_written(opener_)) {
      error.note(location(opener_), fmt::format("it is inside this {}", describe(opener_)));
    }
    return error;
  }

  std::optional<Diagnostic> misplaced_pair() const {
    if (is_in_list() || !is_any(found_, {Pbc::LABEL, Pbc::ARROW})) {
      return std::nullopt;
    }
    if (rule_ == Pbc::RuleThen || (found_.type == Pbc::LABEL && !starts_statement(found_))) {
      return unexpected();
    }

    Diagnostic error = unexpected();
    if (found_.type == Pbc::LABEL) {
      const std::string_view name = text({found_.place.begin, found_.place.end - 1});
      error.help(fmt::format("a setting has no colon: write `{} VALUE`", name))
          .fix(fmt::format("{}:", name),
               std::string(name) + (code_.text[found_.place.end] == ' ' ? "" : " "));
    } else {
      error.help(
          "a pair belongs in a hash or among arguments, after a comma; pwc has no pattern "
          "matching");
    }

    const Token& key = found_.type == Pbc::LABEL ? found_ : before_;
    if (&previous(key) == &opener_ && text(opener_.place) == "{") {
      error.help("braces after a name are a block; to pass a hash, leave them out");
    }
    return error;
  }

  std::optional<Diagnostic> misplaced_sign() const {
    if (found_.type == Pbc::BLOCK_BEGIN) {
      return unexpected(rule_ == Pbc::RuleThen
                            ? "the body goes on the lines after the condition, and ends with `end`"
                            : "a block follows a name or its parentheses: `step(1) { ... }`");
    }
    if (found_.type == Pbc::COLON && before_.type == Pbc::NUMBER) {
      return unexpected("a time of day needs quotes: '10:30'");
    }
    if (before_.type == Pbc::NEWLINE &&
        is_any(found_, {Pbc::BINARY, Pbc::AND_OR, Pbc::COMMA, Pbc::QUESTION, Pbc::COLON})) {
      return unexpected("to continue a statement, put this at the end of the line before");
    }
    if (found_.type == Pbc::NEWLINE && (&found_ + 1)->type == Pbc::COMMA) {
      return syntax_error(code_, (&found_ + 1)->place, "a line cannot start with `,`",
                          "put it at the end of the line before");
    }
    return std::nullopt;
  }

  // A statement such as `name 'x'` stands where a list wants an element.
  std::optional<Diagnostic> misplaced_statement() const {
    if (before_.type != Pbc::IDENTIFIER || !starts_value(found_)) {
      return std::nullopt;
    }

    const Token& earlier = previous(before_);
    if (&earlier == &opener_ && opener_.type == Pbc::HASH_BEGIN) {
      return syntax_error(code_, opener_.place, "this `{` starts a hash, not a block",
                          "a block's `{` must be on the line of the word that takes it");
    }

    if (earlier.type == Pbc::COMMA && rule_ == Pbc::RuleArguments && !is_written(opener_)) {
      const std::string name = describe(before_);
      return syntax_error(code_, earlier.place,
                          fmt::format("this comma makes {} another argument", name),
                          fmt::format("part statements with a line end or `;`; to pass what {} "
                                      "gives, put its own arguments in parentheses",
                                      name));
    }
    return std::nullopt;
  }

  std::optional<Diagnostic> missing_comma() const {
    if (!is_in_list() || (found_.type != Pbc::NEWLINE && !starts_value(found_))) {
      return std::nullopt;
    }

    Diagnostic error =
        syntax_error(code_, {before_.place.end, before_.place.end}, "a comma is missing here");
    if (const std::optional<std::string> help = other_cause()) {
      error.help(*help);
    } else if (!is_written(opener_) && found_.type == Pbc::IDENTIFIER) {
      error.help(fmt::format("if {} starts another statement, put `;` or a line end before it",
                             describe(found_)));
    }
    return error;
  }

  std::optional<Diagnostic> two_values() const {
    if (!starts_value(found_)) {
      return std::nullopt;
    }
    return unexpected(other_cause().value_or("put an operator before it, or start a new line"));
  }

  // The result says why two values may stand side by side.
  std::optional<std::string> other_cause() const {
    if (found_.type == Pbc::NEWLINE) {
      return std::nullopt;
    }
    if (is_any(before_, {Pbc::IDENTIFIER, Pbc::METHOD_NAME})) {
      return fmt::format("to pass arguments to {} here, put them in parentheses",
                         describe(before_));
    }
    if (before_.place.end == found_.place.begin && literal_before() != nullptr) {
      return "a quote inside a string needs a backslash before it";
    }
    return std::nullopt;
  }

  // The result is the first token of the literal that ends just before the unexpected one.
  const Token* literal_before() const {
    if (before_.type != Pbc::STRING && before_.type != Pbc::LITERAL_END) {
      return nullptr;
    }

    const Token* token = &before_;
    for (int depth = before_.type == Pbc::LITERAL_END ? 1 : 0; depth > 0;) {
      --token;
      if (token->type == Pbc::LITERAL_END) {
        ++depth;
      } else if (starts_literal(*token)) {
        --depth;
      }
    }
    return is_written(*token) ? token : nullptr;
  }

  bool is_in_list() const {
    return rule_ == Pbc::RuleArguments || rule_ == Pbc::RuleCollection ||
           rule_ == Pbc::RuleSuffix || rule_ == Pbc::RuleParameters;
  }

  bool starts_statement(const Token& token) const {
    return &token == tokens_.list.data() ||
           is_any(previous(token), {Pbc::NEWLINE, Pbc::BLOCK_BEGIN, Pbc::PARAMETERS_END});
  }

  // The first token stands for what is before it.
  const Token& previous(const Token& token) const {
    return &token == tokens_.list.data() ? token : *(&token - 1);
  }

  std::string describe(const Token& token) const {
    if (is_any(token, {Pbc::STRING, Pbc::STRING_BEGIN, Pbc::LITERAL_END})) {
      return "string";
    }
    if (!is_written(token)) {
      return token.type == end_of_code ? "end of the code" : "end of the statement";
    }

    constexpr std::size_t longest = 40;
    const std::string_view spelling = text(token.place);
    const bool is_short =
        spelling.size() <= longest && spelling.find('\n') == std::string_view::npos;
    return is_short ? fmt::format("`{}`", spelling) : "text";
  }

  Diagnostic unexpected(std::string help = {}) const {
    return syntax_error(code_, found_.place, "unexpected " + describe(found_), std::move(help));
  }

  source::Location location(const Token& token) const {
    return code_.origin(token.place.begin, token.place.end);
  }

  std::string_view text(Place place) const { return text_at(code_, place); }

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
