// The lexer turns Ruby into tokens that mean one thing each. grammar/PbcParser.g4 says more.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/syntax/code.h"
#include "compiler/frontend/pbc/syntax/cursor.h"
#include "compiler/frontend/pbc/syntax/nesting.h"
#include "compiler/frontend/pbc/syntax/scopes.h"
#include "compiler/frontend/pbc/syntax/token.h"

namespace pwc::frontend::pbc::syntax {

// Lexing stops at the first mistake, and may throw a `BareHole`.
Tokens lex(const Code& code);

// The quoting says how the inside of a literal is read.
struct Quoting {
  enum class Escapes : std::uint8_t { None, Quotes, All, Regexp };

  char open = '\0';
  char close = '\0';
  Escapes escapes = Escapes::All;

  // A word is an element of `%w[]`, which a space ends.
  bool is_word = false;

  // This many of `open` are open inside the literal.
  std::size_t depth = 0;

  bool interpolates() const { return escapes == Escapes::All || escapes == Escapes::Regexp; }

  void count_bracket(char c) {
    if (open != '\0' && c == open) {
      ++depth;
    } else if (c == close) {
      --depth;
    }
  }
};

class Lexer {
 public:
  Lexer(const Code& code, Tokens& out);

  void run();

 private:
  // What came last decides between the meanings of `-`, `[`, `/`, `if` and many more.
  enum class After : std::uint8_t {
    // An operand must follow, perhaps on the next line.
    Operator,

    // After `return`, `rescue` and the like, an operand may follow on this line.
    Jump,

    // Arguments may follow without parentheses.
    Method,

    // A variable is a value, unless what follows can only be an argument: then it is a method after
    // all.
    Variable,

    Value,
    Dot,
  };

  struct PlainRegexp {
    Place source;
    std::size_t next_token = 0;
  };

  // lexer.cpp: the main loop, statements, and the brackets that are not written.
  void lex_until_closed();
  void lex_token();
  void skip_blanks();
  bool skip_document();
  bool ends_at_line_end() const;
  void end_statement(Place place);
  void end_header();
  bool is_in_command() const;
  void end_commands();
  void end_innermost_command();
  void begin_operand();
  void begin_clause(int type, Place place);
  bool expects_operand() const;
  bool starts_operand(std::size_t size) const;
  void treat_variable_as_method();

  Token& emit(int type, Place place, After after, std::uint32_t value = 0);
  Token& emit_operand(int type, Place place, std::uint32_t value = 0);
  void open(int type, Place place, Construct construct);

  Token& last() { return out_.list.back(); }

  int last_type() const;
  Place after_last() const;

  // lexer_words.cpp: names and keywords.
  void lex_word();
  void lex_name(Place place);
  void lex_label(std::size_t size);
  void lex_method_name();
  void lex_sigil_variable();
  std::size_t word_size(std::size_t start = 0) const;
  std::size_t sigil_variable_size(std::size_t start) const;
  bool is_label_colon(std::size_t ahead) const;
  bool lex_keyword(Place place);
  void lex_conditional(int type, Place place);
  void lex_rescue(Place place);
  void lex_do(Place place);
  void lex_in(Place place);
  void lex_test(Place place);
  void lex_line_number(Place place);

  // lexer_definitions.cpp: the heads of methods, classes, blocks and lambdas.
  void lex_def(Place place);
  void lex_def_owner();
  void lex_endless_body();
  void lex_class(Place place);
  void lex_class_path(std::string_view keyword);
  void lex_alias(Place place);
  void skip_undef_names();
  void lex_lambda();
  Place take_method_name(std::string_view keyword);
  std::size_t method_name_size(std::size_t start) const;
  void open_block(Place place, Construct construct);
  void open_parameters(Place place, Construct construct);
  void close_parameters(Place place);
  bool is_at_parameter() const;
  ast::Local declare_parameter(Place name);
  void emit_forwarded(int sigil, Place place, std::string_view name);

  // lexer_brackets.cpp.
  void lex_parenthesis();
  void lex_bracket();
  void lex_brace();
  void lex_closer(Place place);
  void trim_list_end();
  void lex_comma();
  void lex_semicolon();
  void note_target();
  void end_targets();
  void declare_targets();
  void declare(Token& token);

  // lexer_operators.cpp.
  void lex_punctuation();
  bool lex_operand_start();
  void lex_operator();
  void lex_prefix(Place place, Precedence operand);
  void lex_sign();
  void lex_number();
  void emit_number(Place place, Number number);
  void lex_star();
  void lex_ampersand();
  void lex_dots();
  void lex_colon();
  void lex_question_mark();
  void lex_assignment(int type, Place place);
  void emit_operator(int type, Place place, Precedence precedence = Precedence::Not);
  void emit_captures(Place source);
  char next_after_spaces(std::size_t start) const;

  // lexer_literals.cpp: strings, symbols, regular expressions and lists of words.
  void lex_quote();
  void lex_percent_literal();
  bool lex_symbol();
  void lex_string(Place opener, Quoting quoting);
  void lex_literal(int type, Place opener, Quoting quoting);
  void lex_regexp(Place opener, Quoting quoting);
  void lex_words(int type, Place opener, Quoting quoting);
  void lex_character();
  std::size_t begin_literal(int type, Place opener);
  void end_literal(std::size_t first, Place closer);
  Place read_closed(Place opener, Quoting& quoting);
  [[noreturn]] void fail_unclosed_literal(Place opener, const Quoting& quoting) const;
  void note_overrun(Place opener, std::string_view kind, Place reached, std::string help);
  bool read_content(Quoting& quoting);
  void read_plain_run(const Quoting& quoting);
  void read_backslash(const Quoting& quoting);
  bool read_interpolation(const Quoting& quoting);
  void flush_text();
  std::uint32_t take_text();
  std::uint32_t add_text(std::string text);

  // lexer_heredocs.cpp.
  bool lex_heredoc();
  void read_heredoc(Place opener, std::string_view name, char style, Quoting quoting);
  [[noreturn]] void fail_unclosed_heredoc(Place opener, std::string_view name,
                                          std::optional<Place> almost) const;

  const Code& code_;
  Tokens& out_;
  Cursor cursor_;
  Nesting nesting_;
  Scopes scopes_;

  After after_ = After::Operator;
  bool is_spaced_ = false;

  // These hold the part of a literal that has no token yet, and the first escape in it that gave a
  // raw byte.
  std::string text_;
  std::optional<Place> byte_escape_;

  // The last regular expression without interpolation is kept, since `=~` would make its groups
  // variables.
  std::optional<PlainRegexp> plain_regexp_;

  // The list is made for the first `__LINE__`.
  std::vector<std::uint32_t> line_starts_;
};

}  // namespace pwc::frontend::pbc::syntax
