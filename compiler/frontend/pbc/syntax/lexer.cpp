#include "compiler/frontend/pbc/syntax/lexer.h"

#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"

namespace pwc::frontend::pbc::syntax {
namespace {

bool at_directive(const Cursor& cursor, std::string_view word) {
  return cursor.at(word) && (is_space(cursor.peek(word.size())) || cursor.rest() == word);
}

}  // namespace

Tokens lex(const Code& code) {
  Tokens tokens;

  try {
    Lexer(code, tokens).run();
  } catch (Mistake& mistake) {
    tokens.mistake = std::move(mistake);
  }

  const auto size = static_cast<std::uint32_t>(code.text.size());
  tokens.list.emplace_back(tokens.mistake ? Pbc::MISTAKE : end_of_code, Place{size, size}, 0);
  return tokens;
}

Lexer::Lexer(const Code& code, Tokens& out)
    : code_(code), out_(out), cursor_(code), nesting_(code), scopes_(out.scopes) {}

void Lexer::run() {
  // Long code gets room for all that it may have, since growing that list would double its memory.
  constexpr std::size_t usual_bytes_a_token = 4;
  const std::size_t usual_tokens = code_.text.size() / usual_bytes_a_token + 8;
  out_.list.reserve(usual_tokens < max_tokens / 8 ? usual_tokens : max_tokens + 1);

  scopes_.open_top(code_);

  lex_until_closed();
}

// The lexer reads to the end of the innermost construct, which is the file or an interpolation.
void Lexer::lex_until_closed() {
  const std::size_t depth = nesting_.depth();

  while (nesting_.depth() >= depth) {
    skip_blanks();

    if (cursor_.at_end()) {
      end_commands();
      end_header();
      if (!nesting_.is_in(Construct::File)) {
        nesting_.fail_unclosed(cursor_.ahead(0));
      }
      return;
    }

    lex_token();
  }
}

void Lexer::lex_token() {
  const char first = cursor_.peek();

  if (after_ == After::Dot && first != '(') {
    lex_method_name();
  } else if (is_name_start(first)) {
    lex_word();
  } else if (is_digit(first)) {
    lex_number();
  } else {
    lex_punctuation();
  }
}

void Lexer::skip_blanks() {
  const std::uint32_t start = cursor_.offset();
  std::optional<Place> line_end;

  while (true) {
    cursor_.skip_spaces();

    if (cursor_.peek() == '#') {
      cursor_.take(cursor_.rest_of_line().size());
    } else if (cursor_.peek() == '\n') {
      line_end = line_end.value_or(cursor_.ahead(0));
      cursor_.step();
    } else if (!cursor_.at_line_start() || !skip_document()) {
      break;
    }
  }

  is_spaced_ = cursor_.offset() != start;
  if (line_end && ends_at_line_end()) {
    end_statement(*line_end);
  }
}

// A document is `=begin` to `=end`, or `__END__` and all after it.
bool Lexer::skip_document() {
  if (cursor_.at("__END__\n") || cursor_.rest() == "__END__") {
    cursor_.take(cursor_.rest().size());
    return true;
  }
  if (!at_directive(cursor_, "=begin")) {
    return false;
  }

  const Place opener = cursor_.ahead(std::string_view("=begin").size());
  while (!at_directive(cursor_, "=end")) {
    if (cursor_.at_end()) {
      cursor_.fail(opener, "this `=begin` is never closed",
                   "end the comment with `=end` at the very start of a line");
    }
    cursor_.skip_line();
  }

  cursor_.skip_line();
  return true;
}

// The cursor is at the first token after the line end.
bool Lexer::ends_at_line_end() const {
  if (after_ == After::Operator || after_ == After::Dot || nesting_.is_in(Construct::Ternary)) {
    return false;
  }

  const bool chain_goes_on = (cursor_.peek() == '.' && cursor_.peek(1) != '.') || cursor_.at("&.");
  return !chain_goes_on;
}

void Lexer::end_statement(Place place) {
  end_commands();
  end_header();

  if (last_type() != Pbc::NEWLINE) {
    begin_clause(Pbc::NEWLINE, place);
  }
}

void Lexer::end_header() {
  switch (nesting_.top().construct) {
    case Construct::LoopHeader:
    case Construct::ForVariables:
      nesting_.pop();
      break;

    // Until here, the variables around the class were in scope.
    case Construct::ClassHeader:
      out_.list[nesting_.pop().token].value = scopes_.open(Scopes::Kind::Closed);
      break;

    case Construct::BareParameters:
      nesting_.pop();
      emit(Pbc::PARAMETERS_END, after_last(), After::Operator);
      break;

    default:
      break;
  }
}

bool Lexer::is_in_command() const {
  return nesting_.is_in(Construct::Command) || nesting_.is_in(Construct::JumpValue) ||
         nesting_.is_in(Construct::EndlessDefinition);
}

void Lexer::end_commands() {
  while (is_in_command()) {
    end_innermost_command();
  }
}

void Lexer::end_innermost_command() {
  if (nesting_.pop().construct == Construct::EndlessDefinition) {
    scopes_.close();
    emit(Pbc::END, after_last(), After::Value);
  } else {
    emit(Pbc::ARGUMENTS_END, after_last(), After::Value);
  }
}

// An operand right after the name of a method is its first argument.
void Lexer::begin_operand() {
  const bool follows_jump = after_ == After::Jump && last_type() == Pbc::JUMP;
  const bool follows_name = after_ == After::Method || after_ == After::Variable;
  if (!(follows_jump || follows_name) || !nesting_.top().clause.allows_command) {
    return;
  }

  treat_variable_as_method();
  open(Pbc::ARGUMENTS_BEGIN, after_last(),
       follows_jump ? Construct::JumpValue : Construct::Command);
}

void Lexer::begin_clause(int type, Place place) {
  emit(type, place, After::Operator);
  nesting_.top().clause = {};
}

bool Lexer::expects_operand() const {
  return after_ == After::Operator || after_ == After::Jump;
}

// The operator ahead begins an operand in `priority -5`, but not in `total - 5`.
bool Lexer::starts_operand(std::size_t size) const {
  return expects_operand() ||
         (after_ == After::Method && is_spaced_ && !is_space(cursor_.peek(size)));
}

// A variable turns out to be a method in `name name`, or in `sh { ... }` where `sh` is also a
// variable.
void Lexer::treat_variable_as_method() {
  if (after_ == After::Variable) {
    last().type = Pbc::IDENTIFIER;
  }
}

Token& Lexer::emit(int type, Place place, After after, std::uint32_t value) {
  if (out_.list.size() >= max_tokens) {
    throw Mistake{limit_error(code_, place,
                              fmt::format("the code has more than {} tokens", max_tokens),
                              "split the file, or make its jobs in a loop")};
  }

  after_ = after;
  return out_.list.emplace_back(type, place, value);
}

Token& Lexer::emit_operand(int type, Place place, std::uint32_t value) {
  begin_operand();
  return emit(type, place, After::Value, value);
}

void Lexer::open(int type, Place place, Construct construct) {
  nesting_.push(construct, place, out_.list.size());
  emit(type, place, After::Operator);
}

int Lexer::last_type() const {
  return out_.list.empty() ? Pbc::NEWLINE : out_.list.back().type;
}

Place Lexer::after_last() const {
  const std::uint32_t end = out_.list.back().place.end;
  return {end, end};
}

}  // namespace pwc::frontend::pbc::syntax
