// This part of the lexer reads brackets, commas, and the lists of targets that commas make.

#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/lexer.h"

namespace pwc::frontend::pbc::syntax {
namespace {

int closing_token(Construct construct) {
  switch (construct) {
    case Construct::Group:
      return Pbc::GROUP_END;
    case Construct::Interpolation:
      return Pbc::INTERPOLATION_END;
    case Construct::BraceBlock:
    case Construct::DoBlock:
      return Pbc::BLOCK_END;
    case Construct::Arguments:
      return Pbc::ARGUMENTS_END;
    case Construct::Index:
      return Pbc::INDEX_END;
    case Construct::Array:
      return Pbc::ARRAY_END;
    case Construct::Hash:
      return Pbc::HASH_END;
    default:
      return Pbc::END;
  }
}

}  // namespace

void Lexer::lex_parenthesis() {
  const Place place = cursor_.take(1);
  const bool follows_name = after_ == After::Method || after_ == After::Variable;

  if (is_at_parameter()) {
    open_parameters(place, Construct::Parameters);
  } else if (after_ == After::Dot || (follows_name && !is_spaced_)) {
    treat_variable_as_method();
    open(Pbc::ARGUMENTS_BEGIN, place, Construct::Arguments);
  } else {
    begin_operand();
    open(Pbc::GROUP_BEGIN, place, Construct::Group);
  }
}

void Lexer::lex_bracket() {
  const Place place = cursor_.take(1);

  if (expects_operand() || (after_ == After::Method && is_spaced_)) {
    begin_operand();
    open(Pbc::ARRAY_BEGIN, place, Construct::Array);
    nesting_.top().clause.allows_command = false;
  } else {
    open(Pbc::INDEX_BEGIN, place, Construct::Index);
  }
}

void Lexer::lex_brace() {
  const Place place = cursor_.take(1);
  const bool ends_parameters =
      nesting_.is_in(Construct::BareParameters) && last_type() != Pbc::ASSIGN;

  if (expects_operand() && !nesting_.is_in(Construct::Lambda) && !ends_parameters) {
    begin_operand();
    open(Pbc::HASH_BEGIN, place, Construct::Hash);
    nesting_.top().clause.allows_command = false;
    return;
  }

  // In `step (1) { ... }` the arguments end before the block.
  if (last_type() == Pbc::GROUP_END && nesting_.is_in(Construct::Command)) {
    end_innermost_command();
  }
  open_block(place, Construct::BraceBlock);
}

void Lexer::lex_closer(Place place) {
  end_commands();
  end_header();
  trim_list_end();

  if (nesting_.is_in(Construct::Group)) {
    end_targets();
  }
  const Frame frame = nesting_.close(place);

  if (frame.holds_parameters()) {
    close_parameters(place);
    return;
  }
  emit(closing_token(frame.construct), place, After::Value);

  if (frame.construct == Construct::BraceBlock || frame.construct == Construct::DoBlock ||
      frame.construct == Construct::Definition) {
    scopes_.close();
  }

  // A group may hold targets, as in `(a, b), c = ...`.
  if (frame.construct == Construct::Group && frame.clause.is_list && !frame.clause.has_assignment) {
    Clause& outer = nesting_.top().clause;
    outer.is_list = true;
    outer.targets.insert(outer.targets.end(), frame.clause.targets.begin(),
                         frame.clause.targets.end());
  }
}

// A list in brackets may end in a line end or a comma.
void Lexer::trim_list_end() {
  const Frame& frame = nesting_.top();
  if (frame.holds_statements()) {
    return;
  }

  if (last_type() == Pbc::NEWLINE) {
    out_.list.pop_back();
  }

  const bool has_items = out_.list.size() > frame.token + 2;
  if (last_type() != Pbc::COMMA || !has_items) {
    return;
  }

  // `|a,|` takes the first element and drops the rest.
  if (frame.construct == Construct::BlockParameters) {
    emit(Pbc::SPLAT, after_last(), After::Value);
  } else {
    out_.list.pop_back();
  }
}

void Lexer::lex_comma() {
  note_target();

  Frame& frame = nesting_.top();
  if (frame.holds_statements()) {
    frame.clause.is_list = true;
  } else {
    frame.clause.has_assignment = false;
  }

  emit_operator(Pbc::COMMA, cursor_.take(1));
}

void Lexer::lex_semicolon() {
  const Place place = cursor_.take(1);

  if (nesting_.is_in(Construct::Parameters) || nesting_.is_in(Construct::BlockParameters)) {
    emit(Pbc::SEMICOLON, place, After::Operator);
  } else {
    end_statement(place);
  }
}

// The last token becomes a variable if a multiple assignment follows.
void Lexer::note_target() {
  Frame& frame = nesting_.top();
  if (last_type() == Pbc::IDENTIFIER && frame.holds_statements() && !frame.clause.has_assignment) {
    frame.clause.targets.push_back(out_.list.size() - 1);
  }
}

// `a, = list` is `a, * = list`.
void Lexer::end_targets() {
  note_target();
  if (last_type() == Pbc::COMMA) {
    emit(Pbc::BARE_SPLAT, after_last(), After::Value);
  }
}

// Targets are declared at the `=` of a multiple assignment, or at the `in` of `for`.
void Lexer::declare_targets() {
  end_targets();
  for (const std::size_t index : nesting_.top().clause.targets) {
    declare(out_.list[index]);
  }
  nesting_.top().clause.targets.clear();
}

void Lexer::declare(Token& token) {
  const std::string_view name = cursor_.text(token.place);

  if (token.type == Pbc::IDENTIFIER && is_name_part(name.back())) {
    token.type = Pbc::LOCAL;
    token.local = scopes_.assign(name);
  }
}

}  // namespace pwc::frontend::pbc::syntax
