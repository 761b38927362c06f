// This part of the lexer reads names and keywords.

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/lexer.h"

namespace pwc::frontend::pbc::syntax {
namespace {

// A keyword is a token of this type, unless its surroundings say otherwise.
struct Keyword {
  std::string_view word;
  int type = 0;
};

constexpr auto keywords = std::to_array<Keyword>({
    {"BEGIN", Pbc::REFUSED_WORD},
    {"END", Pbc::REFUSED_WORD},
    {"__ENCODING__", Pbc::REFUSED_WORD},
    {"__FILE__", Pbc::FILE_NAME},
    {"__LINE__", Pbc::NUMBER},
    {"alias", Pbc::ALIAS},
    {"and", Pbc::AND_OR},
    {"begin", Pbc::BEGIN},
    {"break", Pbc::JUMP},
    {"case", Pbc::CASE},
    {"class", Pbc::CLASS},
    {"def", Pbc::DEF},
    {"defined?", Pbc::TEST},
    {"do", Pbc::BLOCK_BEGIN},
    {"else", Pbc::ELSE},
    {"elsif", Pbc::ELSIF},
    {"end", Pbc::END},
    {"ensure", Pbc::ENSURE},
    {"false", Pbc::FALSE_VALUE},
    {"for", Pbc::FOR},
    {"if", Pbc::IF},
    {"in", Pbc::IN},
    {"module", Pbc::CLASS},
    {"next", Pbc::JUMP},
    {"nil", Pbc::NIL_VALUE},
    {"not", Pbc::TEST},
    {"or", Pbc::AND_OR},
    {"redo", Pbc::REFUSED_WORD},
    {"rescue", Pbc::RESCUE},
    {"retry", Pbc::JUMP},
    {"return", Pbc::JUMP},
    {"self", Pbc::SELF},
    {"super", Pbc::SUPER},
    {"then", Pbc::THEN},
    {"true", Pbc::TRUE_VALUE},
    {"undef", Pbc::REFUSED_WORD},
    {"unless", Pbc::IF},
    {"until", Pbc::WHILE},
    {"when", Pbc::WHEN},
    {"while", Pbc::WHILE},
    {"yield", Pbc::YIELD},
});

static_assert(std::ranges::is_sorted(keywords, {}, &Keyword::word));

std::optional<int> keyword_type(std::string_view word) {
  const auto* found = std::ranges::lower_bound(keywords, word, {}, &Keyword::word);
  if (found == keywords.end() || found->word != word) {
    return std::nullopt;
  }
  return found->type;
}

}  // namespace

void Lexer::lex_word() {
  const std::size_t size = word_size();
  if (is_label_colon(size)) {
    lex_label(size);
    return;
  }

  const Place place = cursor_.take(size);
  if (!lex_keyword(place)) {
    lex_name(place);
  }
}

void Lexer::lex_name(Place place) {
  const std::string_view name = cursor_.text(place);
  begin_operand();

  if (!is_name_part(name.back())) {
    emit(Pbc::IDENTIFIER, place, After::Method);
    return;
  }
  if (is_constant_name(name)) {
    emit(Pbc::CONSTANT, place, After::Method);
    return;
  }
  if (is_at_parameter()) {
    const ast::Local parameter = declare_parameter(place);
    emit(Pbc::LOCAL, place, After::Value).local = parameter;
    return;
  }

  const bool names_exception = last_type() == Pbc::ARROW && nesting_.top().holds_statements() &&
                               !is_one_of(cursor_.peek(), ".[");
  const std::optional<ast::Local> local =
      names_exception ? scopes_.assign(name) : scopes_.find(name);

  if (local) {
    emit(Pbc::LOCAL, place, After::Variable).local = local;
  } else {
    emit(Pbc::IDENTIFIER, place, After::Method);
  }
}

void Lexer::lex_label(std::size_t size) {
  const Place name = cursor_.ahead(size);
  begin_operand();

  const std::optional<ast::Local> local =
      is_at_parameter() ? declare_parameter(name) : scopes_.find(cursor_.text(name));

  // A value may follow on the next line, but not in `def f key:`.
  const After after = nesting_.is_in(Construct::BareParameters) ? After::Jump : After::Operator;
  emit(Pbc::LABEL, cursor_.take(size + 1), after).local = local;
  nesting_.top().clause.allows_command = false;
}

// After `.`, `&.` or `::`, keywords and operators are names too.
void Lexer::lex_method_name() {
  const std::size_t size = is_name_start(cursor_.peek()) ? word_size() : method_name_size(0);
  if (size == 0) {
    const Place dot = last().place;
    cursor_.fail(dot, fmt::format("expected a name after `{}`", cursor_.text(dot)),
                 is_digit(cursor_.peek()) ? "a number needs a digit before its point: `0.5`" : "");
  }

  const Place place = cursor_.take(size);
  const std::string_view name = cursor_.text(place);
  const bool is_constant =
      last_type() != Pbc::DOT && is_constant_name(name) && is_name_part(name.back());
  emit(is_constant ? Pbc::CONSTANT : Pbc::METHOD_NAME, place, After::Method);
}

void Lexer::lex_sigil_variable() {
  const std::size_t size = sigil_variable_size(0);
  if (size == 0) {
    cursor_.fail(cursor_.ahead(1),
                 fmt::format("expected the name of a variable after `{}`", cursor_.peek()),
                 cursor_.at("${") ? "to put a value into a string, write \"#{...}\"" : "");
  }

  int type = Pbc::GLOBAL_VARIABLE;
  if (cursor_.peek() == '@') {
    type = cursor_.peek(1) == '@' ? Pbc::CLASS_VARIABLE : Pbc::INSTANCE_VARIABLE;
  }
  emit_operand(type, cursor_.take(size));
}

// A word is a name with its `?` or `!`.
std::size_t Lexer::word_size(std::size_t start) const {
  const std::size_t size = cursor_.name_size(start);
  const std::size_t end = start + size;

  // In `a!=b`, the mark belongs to the operator.
  const bool has_mark = is_one_of(cursor_.peek(end), "?!") &&
                        (cursor_.peek(end + 1) != '=' || is_one_of(cursor_.peek(end + 2), "=~>"));
  return has_mark ? size + 1 : size;
}

// The size is zero if no `@name`, `@@name` or `$name` starts there.
std::size_t Lexer::sigil_variable_size(std::size_t start) const {
  const char sigil = cursor_.peek(start);
  const char next = cursor_.peek(start + 1);

  if (sigil == '@') {
    const std::size_t sigils = next == '@' ? 2 : 1;
    const bool has_name = is_name_start(cursor_.peek(start + sigils));
    return has_name ? sigils + cursor_.name_size(start + sigils) : 0;
  }
  if (sigil != '$') {
    return 0;
  }

  if (is_digit(next)) {
    std::size_t size = 2;
    while (is_digit(cursor_.peek(start + size))) {
      ++size;
    }
    return size;
  }
  if (is_name_start(next)) {
    return 1 + cursor_.name_size(start + 1);
  }
  if (next == '-') {
    const char option = cursor_.peek(start + 2);
    return is_letter(option) || is_digit(option) ? 3 : 0;
  }
  return is_one_of(next, "~*$?!@/\\;,.=:<>\"&`'+") ? 2 : 0;
}

// Such a colon makes the word or string that ends so far ahead the key of a pair.
bool Lexer::is_label_colon(std::size_t ahead) const {
  if (cursor_.peek(ahead) != ':' || cursor_.peek(ahead + 1) == ':' ||
      nesting_.is_in(Construct::Ternary)) {
    return false;
  }

  // A statement cannot start with a pair, so `exec_node:batch` passes a symbol.
  const bool starts_statement = nesting_.top().holds_statements() && after_ == After::Operator;
  return !starts_statement || is_space(cursor_.peek(ahead + 1));
}

bool Lexer::lex_keyword(Place place) {
  const std::string_view word = cursor_.text(place);
  const std::optional<int> type = keyword_type(word);
  if (!type) {
    return false;
  }

  switch (*type) {
    case Pbc::IF:
    case Pbc::WHILE:
      lex_conditional(*type, place);
      break;

    case Pbc::BEGIN:
    case Pbc::CASE:
    case Pbc::FOR:
      begin_operand();
      open(*type, place, Construct::Control);
      if (*type == Pbc::FOR) {
        nesting_.push(Construct::ForVariables, place, nesting_.top().token);
      }
      break;

    case Pbc::AND_OR:
    case Pbc::THEN:
    case Pbc::ELSIF:
    case Pbc::ELSE:
    case Pbc::WHEN:
    case Pbc::ENSURE:
      end_commands();
      begin_clause(*type, place);
      break;

    case Pbc::JUMP:
      begin_operand();
      emit(*type, place, word == "retry" ? After::Value : After::Jump);
      break;

    case Pbc::SUPER:
    case Pbc::YIELD:
      begin_operand();
      emit(*type, place, After::Method);
      break;

    case Pbc::END:
      lex_closer(place);
      break;
    case Pbc::BLOCK_BEGIN:
      lex_do(place);
      break;
    case Pbc::RESCUE:
      lex_rescue(place);
      break;
    case Pbc::IN:
      lex_in(place);
      break;
    case Pbc::TEST:
      lex_test(place);
      break;
    case Pbc::NUMBER:
      lex_line_number(place);
      break;
    case Pbc::DEF:
      lex_def(place);
      break;
    case Pbc::CLASS:
      lex_class(place);
      break;
    case Pbc::ALIAS:
      lex_alias(place);
      break;

    default:
      emit_operand(*type, place);
      if (word == "undef") {
        skip_undef_names();
      }
  }

  return true;
}

void Lexer::lex_conditional(int type, Place place) {
  if (after_ != After::Operator) {
    end_commands();
    begin_clause(Pbc::MODIFIER, place);
    return;
  }

  open(type, place, Construct::Control);
  if (type == Pbc::WHILE) {
    nesting_.push(Construct::LoopHeader, place, nesting_.top().token);
  }
}

void Lexer::lex_rescue(Place place) {
  if (after_ == After::Operator) {
    begin_clause(Pbc::RESCUE, place);
    after_ = After::Jump;
    return;
  }

  // The `rescue` guards the value of the nearest assignment, or else the whole statement.
  while (is_in_command() && !nesting_.top().clause.has_assignment) {
    end_innermost_command();
  }

  if (nesting_.top().clause.has_assignment) {
    emit_operator(Pbc::RESCUE_VALUE, place, Precedence::Rescue);
    nesting_.top().clause.allows_command = true;
  } else {
    begin_clause(Pbc::MODIFIER, place);
  }
}

// `do` belongs to the outermost call without parentheses, where `{` belongs to the nearest name.
void Lexer::lex_do(Place place) {
  while (nesting_.is_in(Construct::Command)) {
    end_innermost_command();
  }

  if (nesting_.is_in(Construct::LoopHeader)) {
    end_header();
    begin_clause(Pbc::THEN, place);
  } else {
    open_block(place, Construct::DoBlock);
  }
}

void Lexer::lex_in(Place place) {
  if (!nesting_.is_in(Construct::ForVariables)) {
    cursor_.fail(place, "pwc has no pattern matching",
                 "use `case` with `when`; to look for a value in a list, use `include?`");
  }

  declare_targets();
  nesting_.top().construct = Construct::LoopHeader;
  begin_clause(Pbc::IN, place);
}

// `defined?(a) && b` tests only `a`, but `defined? a && b` tests all of it. So does `not`.
void Lexer::lex_test(Place place) {
  begin_operand();

  if (cursor_.peek() == '(') {
    emit(Pbc::TEST, place, After::Operator);
  } else {
    lex_prefix(place, cursor_.text(place) == "not" ? Precedence::Not : Precedence::Assignment);
  }
}

void Lexer::lex_line_number(Place place) {
  if (line_starts_.empty()) {
    line_starts_.push_back(0);
    for (std::uint32_t offset = 0; offset < code_.text.size(); ++offset) {
      if (code_.text[offset] == '\n') {
        line_starts_.push_back(offset + 1);
      }
    }
  }

  const auto line = std::ranges::upper_bound(line_starts_, place.begin) - line_starts_.begin();
  emit_number(place, ast::Integer{line});
}

}  // namespace pwc::frontend::pbc::syntax
