// This part of the lexer reads the heads of methods, classes, blocks and lambdas.

#include <array>

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/lexer.h"

namespace pwc::frontend::pbc::syntax {
namespace {

// Each comes before those that it starts with.
constexpr auto operator_methods = std::to_array<std::string_view>(
    {"[]=", "[]", "===", "==", "=~", "<=>", "<=", "<<", "<", ">=", ">>", ">", "!=", "!~",
     "!",   "**", "*",   "+@", "+",  "-@",  "-",  "/",  "%", "&",  "|",  "^", "~",  "`"});

}  // namespace

void Lexer::lex_def(Place place) {
  begin_operand();
  open(Pbc::DEF, place, Construct::Definition);

  skip_blanks();
  lex_def_owner();
  emit(Pbc::METHOD_NAME, take_method_name("def"), After::Value);
  out_.list[nesting_.top().token].value = scopes_.open(Scopes::Kind::Closed);

  cursor_.skip_spaces();
  if (cursor_.peek() == '(') {
    open_parameters(cursor_.take(1), Construct::Parameters);
  } else if (is_name_start(cursor_.peek()) || is_one_of(cursor_.peek(), "*&.")) {
    open_parameters(cursor_.ahead(0), Construct::BareParameters);
  } else {
    lex_endless_body();
  }
}

// The owner is the `self.` of `def self.name`.
void Lexer::lex_def_owner() {
  const std::size_t sigil_size = sigil_variable_size(0);
  const std::size_t size = sigil_size > 0 ? sigil_size : cursor_.name_size();
  const bool has_colons = cursor_.peek(size) == ':' && cursor_.peek(size + 1) == ':';
  if (size == 0 || (cursor_.peek(size) != '.' && !has_colons)) {
    return;
  }

  if (sigil_size > 0) {
    lex_sigil_variable();
  } else if (cursor_.text(cursor_.ahead(size)) == "self") {
    emit_operand(Pbc::SELF, cursor_.take(size));
  } else {
    lex_name(cursor_.take(size));
  }

  emit(Pbc::DOT, cursor_.take(has_colons ? 2 : 1), After::Operator);
  skip_blanks();
}

// An endless body starts at the `=` of `def twice(x) = 2 * x`, if that is there.
void Lexer::lex_endless_body() {
  cursor_.skip_spaces();
  if (cursor_.peek() != '=') {
    return;
  }

  emit(Pbc::ASSIGN, cursor_.take(1), After::Operator);
  nesting_.top().construct = Construct::EndlessDefinition;
  nesting_.top().clause = {.has_assignment = true};
}

void Lexer::lex_class(Place place) {
  begin_operand();
  open(Pbc::CLASS, place, Construct::Definition);
  const std::size_t opener = nesting_.top().token;

  skip_blanks();
  if (cursor_.text(place) == "class" && cursor_.at("<<")) {
    cursor_.take(2);
    last().type = Pbc::SINGLETON_CLASS;
    nesting_.push(Construct::ClassHeader, place, opener);
    return;
  }

  lex_class_path(cursor_.text(place));

  cursor_.skip_spaces();
  if (cursor_.text(place) == "class" && cursor_.peek() == '<') {
    emit(Pbc::INHERITS, cursor_.take(1), After::Operator);
    nesting_.push(Construct::ClassHeader, place, opener);
  } else {
    out_.list[opener].value = scopes_.open(Scopes::Kind::Closed);
  }
}

void Lexer::lex_class_path(std::string_view keyword) {
  if (cursor_.at("::")) {
    emit(Pbc::ROOT, cursor_.take(2), After::Operator);
  }

  while (true) {
    const Place name = cursor_.take(cursor_.name_size());
    if (name.begin == name.end || !is_constant_name(cursor_.text(name))) {
      cursor_.fail(name, fmt::format("the name of a {} must start with a capital letter", keyword));
    }

    emit(Pbc::CONSTANT, name, After::Operator);
    if (!cursor_.at("::")) {
      return;
    }
    emit(Pbc::SCOPE, cursor_.take(2), After::Operator);
  }
}

void Lexer::lex_alias(Place place) {
  begin_operand();
  emit(Pbc::ALIAS, place, After::Operator);

  skip_blanks();
  if (cursor_.peek() == '$') {
    cursor_.fail(place, "pwc has no aliases of global variables", "use one name for the variable");
  }
  emit(Pbc::METHOD_NAME, take_method_name("alias"), After::Operator);

  skip_blanks();
  emit(Pbc::METHOD_NAME, take_method_name("alias"), After::Value);
}

void Lexer::skip_undef_names() {
  while (true) {
    after_ = After::Operator;
    skip_blanks();
    take_method_name("undef");

    cursor_.skip_spaces();
    if (cursor_.peek() != ',') {
      after_ = After::Value;
      return;
    }
    cursor_.take(1);
  }
}

void Lexer::lex_lambda() {
  begin_operand();
  open(Pbc::LAMBDA, cursor_.take(2), Construct::Lambda);
  last().value = scopes_.open(Scopes::Kind::Block);

  cursor_.skip_spaces();
  const bool at_name =
      is_name_start(cursor_.peek()) && cursor_.text(cursor_.ahead(cursor_.name_size())) != "do";

  if (cursor_.peek() == '(') {
    open_parameters(cursor_.take(1), Construct::Parameters);
  } else if (at_name || is_one_of(cursor_.peek(), "*&")) {
    open_parameters(cursor_.ahead(0), Construct::BareParameters);
  }
}

// After `alias` and `undef`, the name may be written as a symbol.
Place Lexer::take_method_name(std::string_view keyword) {
  if (keyword != "def" && cursor_.peek() == ':') {
    cursor_.take(1);
  }

  const std::size_t size = method_name_size(0);
  if (size == 0) {
    cursor_.fail(cursor_.ahead(0),
                 fmt::format("expected the name of a method after `{}`", keyword));
  }
  return cursor_.take(size);
}

// As in a definition or a symbol, the name is a word, a setter or an operator. The size is zero if
// there is none.
std::size_t Lexer::method_name_size(std::size_t start) const {
  if (!is_name_start(cursor_.peek(start))) {
    for (const std::string_view name : operator_methods) {
      if (cursor_.rest().substr(start).starts_with(name)) {
        return name.size();
      }
    }
    return 0;
  }

  // In `:a=>1` and `:a==b` the sign starts an operator, but `:a==>1` has a setter.
  const std::size_t size = word_size(start);
  const std::string_view after = cursor_.rest().substr(start + size);
  const bool starts_operator = after.starts_with("=>") || after.starts_with("=~") ||
                               (after.starts_with("==") && !after.starts_with("==>"));

  const bool is_setter =
      after.starts_with('=') && !starts_operator && is_name_part(cursor_.peek(start + size - 1));
  return is_setter ? size + 1 : size;
}

void Lexer::open_block(Place place, Construct construct) {
  if (nesting_.is_in(Construct::BareParameters)) {
    end_header();
  }

  // A lambda's scope began with its parameters.
  if (nesting_.is_in(Construct::Lambda)) {
    const std::uint32_t scope = out_.list[nesting_.pop().token].value;
    open(Pbc::BLOCK_BEGIN, place, construct);
    last().value = scope;
    return;
  }

  treat_variable_as_method();
  open(Pbc::BLOCK_BEGIN, place, construct);
  last().value = scopes_.open(Scopes::Kind::Block);

  skip_blanks();
  if (cursor_.peek() == '|') {
    open_parameters(cursor_.take(1), Construct::BlockParameters);
  }
}

void Lexer::open_parameters(Place place, Construct construct) {
  scopes_.note_parameters();
  open(Pbc::PARAMETERS_BEGIN, place, construct);
  nesting_.top().clause.allows_command = false;
}

// The frame of the parameters is closed already.
void Lexer::close_parameters(Place place) {
  const bool is_nested = nesting_.top().holds_parameters();
  emit(Pbc::PARAMETERS_END, place, is_nested ? After::Value : After::Operator);

  if (nesting_.is_in(Construct::Definition)) {
    lex_endless_body();
  }
}

// A name here may be that of a parameter, or else part of a default value.
bool Lexer::is_at_parameter() const {
  if (!nesting_.top().holds_parameters()) {
    return false;
  }

  const int type = last_type();
  return type == Pbc::PARAMETERS_BEGIN || type == Pbc::COMMA || type == Pbc::SEMICOLON ||
         type == Pbc::SPLAT || type == Pbc::DOUBLE_SPLAT || type == Pbc::BLOCK_PASS;
}

ast::Local Lexer::declare_parameter(Place name) {
  const std::string_view text = cursor_.text(name);
  if (!text.starts_with('_') && scopes_.is_in_innermost(text)) {
    cursor_.fail(name, fmt::format("two parameters are named `{}`", text));
  }

  return scopes_.add(text);
}

// `...` and a bare `&` are parameters with names that no code can spell.
void Lexer::emit_forwarded(int sigil, Place place, std::string_view name) {
  const std::optional<ast::Local> local =
      nesting_.top().holds_parameters() ? scopes_.add(name) : scopes_.find(name);
  if (!local) {
    cursor_.fail(place, fmt::format("there is no `{}` among the method's parameters to pass on",
                                    cursor_.text(place)));
  }

  emit_operator(sigil, place, Precedence::Ternary);
  emit(Pbc::LOCAL, place, After::Value).local = local;
}

}  // namespace pwc::frontend::pbc::syntax
