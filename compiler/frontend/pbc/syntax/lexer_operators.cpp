// This part of the lexer reads operators, and the punctuation that is one in some places and starts
// an operand in others.

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/lexer.h"

namespace pwc::frontend::pbc::syntax {
namespace {

struct BinaryOperator {
  std::string_view spelling;
  Precedence precedence;

  // Some operators have an assignment of their own, such as `+=`.
  bool assigns = false;
};

// Each comes before those that it starts with.
constexpr auto binary_operators = std::to_array<BinaryOperator>({
    {"+", Precedence::Sum, true},     {"-", Precedence::Sum, true},
    {"**", Precedence::Power, true},  {"*", Precedence::Product, true},
    {"/", Precedence::Product, true}, {"%", Precedence::Product, true},
    {"===", Precedence::Equality},    {"==", Precedence::Equality},
    {"=~", Precedence::Equality},     {"!=", Precedence::Equality},
    {"!~", Precedence::Equality},     {"<=>", Precedence::Equality},
    {"<<", Precedence::Shift, true},  {">>", Precedence::Shift, true},
    {"<=", Precedence::Comparison},   {"<", Precedence::Comparison},
    {">=", Precedence::Comparison},   {">", Precedence::Comparison},
    {"&&", Precedence::And, true},    {"||", Precedence::Or, true},
    {"&", Precedence::BitAnd, true},  {"|", Precedence::BitOr, true},
    {"^", Precedence::BitOr, true},
});

}  // namespace

void Lexer::lex_punctuation() {
  switch (cursor_.peek()) {
    case '(':
      return lex_parenthesis();
    case '[':
      return lex_bracket();
    case '{':
      return lex_brace();
    case ')':
    case ']':
    case '}':
      return lex_closer(cursor_.take(1));
    case ',':
      return lex_comma();
    case ';':
      return lex_semicolon();
    case '"':
    case '\'':
    case '`':
      return lex_quote();
    case '@':
    case '$':
      return lex_sigil_variable();
    case '.':
      return lex_dots();
    case ':':
      return lex_colon();
    case '?':
      return lex_question_mark();
    default:
      break;
  }

  if (cursor_.peek() == '|' && nesting_.is_in(Construct::BlockParameters)) {
    lex_closer(cursor_.take(1));
  } else if (cursor_.at("->")) {
    lex_lambda();
  } else if (cursor_.at("&.")) {
    emit(Pbc::DOT, cursor_.take(2), After::Dot);
  } else if (cursor_.at("=>")) {
    emit_operator(Pbc::ARROW, cursor_.take(2));
  } else if (!lex_operand_start()) {
    lex_operator();
  }
}

// The operator ahead is read as the start of an operand, if that is what it is here.
bool Lexer::lex_operand_start() {
  const char first = cursor_.peek();

  if (first == '~' || (first == '!' && !is_one_of(cursor_.peek(1), "=~"))) {
    lex_prefix(cursor_.take(1), Precedence::Unary);
    return true;
  }
  if (cursor_.at("<<")) {
    return starts_operand(2) && lex_heredoc();
  }

  const std::size_t size = cursor_.at("**") ? 2 : 1;
  const bool is_assignment = cursor_.peek(size) == '=' && !expects_operand();
  if (!starts_operand(size) || is_assignment || cursor_.at("&&")) {
    return false;
  }

  switch (first) {
    case '+':
    case '-':
      lex_sign();
      return true;
    case '*':
      lex_star();
      return true;
    case '&':
      lex_ampersand();
      return true;
    case '%':
      lex_percent_literal();
      return true;
    case '/':
      lex_regexp(cursor_.take(1), {.close = '/', .escapes = Quoting::Escapes::Regexp});
      return true;
    default:
      return false;
  }
}

void Lexer::lex_operator() {
  const auto* found = std::ranges::find_if(
      binary_operators, [&](const BinaryOperator& known) { return cursor_.at(known.spelling); });

  if (found == binary_operators.end()) {
    if (cursor_.peek() != '=') {
      cursor_.fail_on_character();
    }
    lex_assignment(Pbc::ASSIGN, cursor_.take(1));
    return;
  }

  const std::size_t size = found->spelling.size();
  if (found->assigns && cursor_.peek(size) == '=') {
    lex_assignment(Pbc::OPERATOR_ASSIGN, cursor_.take(size + 1));
    return;
  }

  const bool follows_regexp = plain_regexp_ && plain_regexp_->next_token == out_.list.size();
  emit_operator(Pbc::BINARY, cursor_.take(size), found->precedence);
  if (follows_regexp && found->spelling == "=~") {
    emit_captures(plain_regexp_->source);
  }
}

void Lexer::lex_prefix(Place place, Precedence operand) {
  begin_operand();
  emit(Pbc::PREFIX, place, After::Operator, static_cast<std::uint32_t>(operand));
}

void Lexer::lex_sign() {
  const bool is_minus = cursor_.peek() == '-';
  const Precedence operand = is_minus ? Precedence::Power : Precedence::Unary;
  const Place sign = cursor_.take(1);

  if (!is_digit(cursor_.peek())) {
    lex_prefix(sign, operand);
    return;
  }

  // The sign is part of the number in `-2.abs`, but not in `-2 ** 2`.
  Cursor probe = cursor_;
  Number number = read_number(probe, is_minus);
  const Place place = probe.since(sign.begin);
  probe.skip_spaces();

  if (probe.at("**")) {
    lex_prefix(sign, operand);
  } else {
    cursor_.take(place.end - sign.end);
    emit_number(place, std::move(number));
  }
}

void Lexer::lex_number() {
  const std::uint32_t begin = cursor_.offset();
  Number number = read_number(cursor_, false);
  emit_number(cursor_.since(begin), std::move(number));
}

void Lexer::emit_number(Place place, Number number) {
  emit_operand(Pbc::NUMBER, place, static_cast<std::uint32_t>(out_.numbers.size()));
  out_.numbers.push_back(std::move(number));
}

void Lexer::lex_star() {
  begin_operand();

  if (cursor_.at("**")) {
    emit_operator(Pbc::DOUBLE_SPLAT, cursor_.take(2));
    return;
  }

  nesting_.top().clause.is_list = true;
  if (nesting_.top().holds_statements() && is_one_of(next_after_spaces(1), ",=)")) {
    emit(Pbc::BARE_SPLAT, cursor_.take(1), After::Value);
  } else {
    emit_operator(Pbc::SPLAT, cursor_.take(1), Precedence::Ternary);
  }
}

void Lexer::lex_ampersand() {
  begin_operand();

  if (next_after_spaces(1) == ')') {
    emit_forwarded(Pbc::BLOCK_PASS, cursor_.take(1), "&");
  } else {
    emit_operator(Pbc::BLOCK_PASS, cursor_.take(1));
  }
}

void Lexer::lex_dots() {
  if (cursor_.peek(1) != '.') {
    emit(Pbc::DOT, cursor_.take(1), After::Dot);
    return;
  }

  const std::size_t size = cursor_.peek(2) == '.' ? 3 : 2;
  const bool forwards = size == 3 && (is_at_parameter() || next_after_spaces(size) == ')');
  const Place place = cursor_.take(size);

  if (!expects_operand()) {
    emit_operator(Pbc::RANGE, place, Precedence::Range);
  } else if (forwards) {
    emit_forwarded(Pbc::SPLAT, place, "*");
    emit_operator(Pbc::COMMA, place);
    emit_forwarded(Pbc::DOUBLE_SPLAT, place, "**");
    emit_operator(Pbc::COMMA, place);
    emit_forwarded(Pbc::BLOCK_PASS, place, "&");
  } else {
    lex_prefix(place, Precedence::Or);
  }
}

void Lexer::lex_colon() {
  if (cursor_.peek(1) == ':') {
    const bool is_root = starts_operand(2);
    if (is_root) {
      begin_operand();
    }
    emit(is_root ? Pbc::ROOT : Pbc::SCOPE, cursor_.take(2), After::Dot);
    return;
  }

  if (nesting_.is_in(Construct::Ternary) && after_ != After::Operator) {
    nesting_.pop();
    emit_operator(Pbc::COLON, cursor_.take(1));
  } else if (!lex_symbol()) {
    emit_operator(Pbc::COLON, cursor_.take(1));
  }
}

void Lexer::lex_question_mark() {
  const bool may_be_operand = expects_operand() || after_ == After::Method;
  const char next = cursor_.peek(1);
  const bool starts_word = is_ascii(next) && is_name_part(next) && is_name_part(cursor_.peek(2));

  if (may_be_operand && next != '\0' && !is_space(next) && !starts_word) {
    lex_character();
    return;
  }

  const Place place = cursor_.take(1);
  emit_operator(Pbc::QUESTION, place, Precedence::Ternary);
  nesting_.push(Construct::Ternary, place, out_.list.size() - 1);
  nesting_.top().clause.allows_command = false;
}

void Lexer::lex_assignment(int type, Place place) {
  Frame& frame = nesting_.top();
  const bool is_multiple = type == Pbc::ASSIGN && frame.holds_statements() &&
                           frame.clause.is_list && !frame.clause.has_assignment;

  if (is_multiple) {
    declare_targets();
  } else if (!out_.list.empty()) {
    declare(last());
  }

  emit_operator(is_multiple ? Pbc::MULTIPLE_ASSIGN : type, place, Precedence::Assignment);
  frame.clause.has_assignment = true;
  frame.clause.allows_command = frame.holds_statements();
}

void Lexer::emit_operator(int type, Place place, Precedence precedence) {
  emit(type, place, After::Operator, static_cast<std::uint32_t>(precedence));
  nesting_.top().clause.allows_command = false;
}

// Each `(?<name>` in the source of a regular expression makes a variable.
void Lexer::emit_captures(Place source) {
  Cursor scan(code_);
  scan.take(source.begin);

  while (scan.offset() < source.end) {
    const bool is_group = scan.at("(?<") || scan.at("(?'");
    if (!is_group || !is_name_start(scan.peek(3))) {
      scan.take(scan.peek() == '\\' ? 2 : 1);
      continue;
    }

    scan.take(3);
    const Place name = scan.take(scan.name_size());
    if (is_one_of(scan.peek(), ">'") && !is_constant_name(scan.text(name))) {
      const ast::Local local = scopes_.assign(scan.text(name));
      emit(Pbc::CAPTURE, name, After::Operator).local = local;
    }
  }
}

char Lexer::next_after_spaces(std::size_t start) const {
  while (is_space(cursor_.peek(start))) {
    ++start;
  }
  return cursor_.peek(start);
}

}  // namespace pwc::frontend::pbc::syntax
