// This part of the lexer reads strings, symbols, regular expressions and lists of words.

#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/escapes.h"
#include "compiler/frontend/pbc/syntax/lexer.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::syntax {
namespace {

Quoting quoted_by(char quote) {
  return {.close = quote,
          .escapes = quote == '\'' ? Quoting::Escapes::Quotes : Quoting::Escapes::All};
}

Quoting delimited_by(char delimiter, Quoting::Escapes escapes) {
  const std::size_t pair = std::string_view("([{<").find(delimiter);
  if (pair == std::string_view::npos) {
    return {.close = delimiter, .escapes = escapes};
  }
  return {.open = delimiter, .close = ")]}>"[pair], .escapes = escapes};
}

}  // namespace

void Lexer::lex_quote() {
  const char quote = cursor_.peek();

  if (quote == '`') {
    lex_literal(Pbc::BACKTICK_BEGIN, cursor_.take(1), quoted_by(quote));
  } else {
    lex_string(cursor_.take(1), quoted_by(quote));
  }
}

void Lexer::lex_percent_literal() {
  const bool has_kind = is_letter(cursor_.peek(1));
  const char kind = has_kind ? cursor_.peek(1) : 'Q';
  const char delimiter = cursor_.peek(has_kind ? 2 : 1);

  cursor_.refuse_hole(has_kind ? 2 : 1);
  if (!is_one_of(kind, "QqWwIirsx") || is_name_part(delimiter) || is_space(delimiter) ||
      delimiter == '\0') {
    cursor_.fail(cursor_.ahead(has_kind ? 2 : 1), "this `%` starts no kind of literal",
                 "write a list as `%w[a b]`, and a remainder as `a % b`");
  }

  const Place opener = cursor_.take(has_kind ? 3 : 2);
  Quoting quoting = delimited_by(
      delimiter, is_one_of(kind, "qwis") ? Quoting::Escapes::Quotes : Quoting::Escapes::All);

  if (is_one_of(kind, "Qq")) {
    lex_string(opener, quoting);
  } else if (is_one_of(kind, "WwIi")) {
    quoting.is_word = true;
    lex_words(is_one_of(kind, "Ww") ? Pbc::STRING_BEGIN : Pbc::SYMBOL_BEGIN, opener, quoting);
  } else if (kind == 'r') {
    quoting.escapes = Quoting::Escapes::Regexp;
    lex_regexp(opener, quoting);
  } else {
    lex_literal(kind == 's' ? Pbc::SYMBOL_BEGIN : Pbc::BACKTICK_BEGIN, opener, quoting);
  }
}

bool Lexer::lex_symbol() {
  const char first = cursor_.peek(1);
  if (first == '"' || first == '\'') {
    lex_literal(Pbc::SYMBOL_BEGIN, cursor_.take(2), quoted_by(first));
    return true;
  }

  const std::size_t size = is_one_of(first, "@$") ? sigil_variable_size(1) : method_name_size(1);
  if (size == 0) {
    return false;
  }

  const Place place = cursor_.take(1 + size);
  emit_operand(Pbc::SYMBOL, place, add_text(std::string(cursor_.text(place).substr(1))));
  return true;
}

void Lexer::lex_string(Place opener, Quoting quoting) {
  const std::size_t first = begin_literal(Pbc::STRING_BEGIN, opener);
  Place closer = read_closed(opener, quoting);

  if (!nesting_.top().holds_statements() && is_label_colon(0)) {
    out_.list[first].type = Pbc::LABEL_BEGIN;
    end_literal(first, {closer.begin, cursor_.take(1).end});
    after_ = After::Operator;
    return;
  }

  // Strings that stand side by side are one.
  while (true) {
    Cursor probe = cursor_;
    probe.skip_spaces();
    if (probe.peek() != '"' && probe.peek() != '\'') {
      break;
    }

    cursor_.skip_spaces();
    quoting = quoted_by(cursor_.peek());
    closer = read_closed(cursor_.take(1), quoting);
  }

  end_literal(first, closer);
}

void Lexer::lex_literal(int type, Place opener, Quoting quoting) {
  const std::size_t first = begin_literal(type, opener);
  end_literal(first, read_closed(opener, quoting));
}

void Lexer::lex_regexp(Place opener, Quoting quoting) {
  const std::size_t first = begin_literal(Pbc::REGEXP_BEGIN, opener);
  const Place closer = read_closed(opener, quoting);
  const bool is_plain = out_.list.size() == first + 1;

  while (is_letter(cursor_.peek())) {
    const std::size_t bit = std::string_view("ixm").find(cursor_.peek());
    if (bit != std::string_view::npos) {
      out_.list[first].value |= 1U << bit;
    } else if (!is_one_of(cursor_.peek(), "onesu")) {
      cursor_.fail(cursor_.ahead(1),
                   fmt::format("`{}` is not an option of a regular expression", cursor_.peek()),
                   "a `/` starts a regular expression here; a path needs quotes");
    }
    cursor_.take(1);
  }

  end_literal(first, cursor_.since(closer.begin));
  if (is_plain) {
    plain_regexp_ = {.source = {opener.end, closer.begin}, .next_token = out_.list.size()};
  }
}

// A list of words gives the tokens of an array.
void Lexer::lex_words(int type, Place opener, Quoting quoting) {
  begin_operand();
  emit(Pbc::ARRAY_BEGIN, opener, After::Operator);

  while (true) {
    while (is_space(cursor_.peek())) {
      cursor_.step();
    }
    if (cursor_.peek() == quoting.close && quoting.depth == 0) {
      break;
    }

    if (last_type() != Pbc::ARRAY_BEGIN) {
      emit(Pbc::COMMA, cursor_.ahead(0), After::Operator);
    }

    const std::size_t first = begin_literal(type, cursor_.ahead(0));
    if (!read_content(quoting)) {
      fail_unclosed_literal(opener, quoting);
    }
    end_literal(first, cursor_.ahead(0));
  }

  emit(Pbc::ARRAY_END, cursor_.take(1), After::Value);
}

// A character is written as `?a`.
void Lexer::lex_character() {
  cursor_.refuse_hole(1);
  const std::size_t first = begin_literal(Pbc::STRING_BEGIN, cursor_.take(1));

  if (cursor_.peek() == '\\') {
    read_backslash({});
  } else {
    text_ += cursor_.text(cursor_.take(first_character(cursor_.rest()).size));
  }

  end_literal(first, cursor_.ahead(0));
}

// The result is the index of the opening token.
std::size_t Lexer::begin_literal(int type, Place opener) {
  emit_operand(type, opener);
  return out_.list.size() - 1;
}

void Lexer::end_literal(std::size_t first, Place closer) {
  Token& opener = out_.list[first];
  const bool is_one_piece =
      &opener == &last() && (opener.type == Pbc::STRING_BEGIN || opener.type == Pbc::SYMBOL_BEGIN);

  if (is_one_piece) {
    opener.type = opener.type == Pbc::STRING_BEGIN ? Pbc::STRING : Pbc::SYMBOL;
    opener.place.end = closer.end;
    opener.value = take_text();
  } else {
    flush_text();
    emit(Pbc::LITERAL_END, closer, After::Value);
  }
}

// The rest of the literal is read, and the result is the place of its closer.
Place Lexer::read_closed(Place opener, Quoting& quoting) {
  if (!read_content(quoting)) {
    fail_unclosed_literal(opener, quoting);
  }

  // The quote opens a string on a later line. The rest of that passes for a comment, or for an
  // operation that no String has.
  const bool hides_rest = cursor_.peek(1) == '#' && cursor_.peek(2) == '{';
  if ((hides_rest || is_one_of(cursor_.peek(1), "/-")) && is_one_of(quoting.close, "'\"") &&
      cursor_.text(cursor_.since(opener.begin)).find('\n') != std::string_view::npos) {
    if (!hides_rest) {
      fail_unclosed_literal(opener, quoting);
    }
    note_overrun(opener, "string", cursor_.ahead(1),
                 "close it on its own line, or put a space before the comment");
  }
  return cursor_.take(1);
}

void Lexer::fail_unclosed_literal(Place opener, const Quoting& quoting) const {
  std::string_view kind = quoting.is_word ? "list" : "string";
  if (quoting.escapes == Quoting::Escapes::Regexp) {
    kind = "regular expression";
  }

  diagnostics::Diagnostic error =
      syntax_error(code_, opener, fmt::format("this {} is never closed", kind));
  error.label(fmt::format("needs a matching `{}`", quoting.close));
  throw Mistake{std::move(error)};
}

void Lexer::note_overrun(Place opener, std::string_view kind, Place reached, std::string help) {
  const diagnostics::Rule& rule = diagnostics::rules::swallowed_code;

  diagnostics::Diagnostic warning{&rule, rule.severity,
                                  fmt::format("this {} seems to lack its end", kind),
                                  code_.origin(opener.begin, opener.end)};
  warning.note(code_.origin(reached.begin, reached.end), "it takes in all the code up to here");
  out_.overruns.push_back(std::move(warning.help(std::move(help))));
}

// Reading stops at the closer, or at the end of a word. The result is false at the end of the code.
bool Lexer::read_content(Quoting& quoting) {
  while (true) {
    read_plain_run(quoting);
    if (cursor_.at_end()) {
      return false;
    }

    const char next = cursor_.peek();
    if ((next == quoting.close && quoting.depth == 0) || (quoting.is_word && is_space(next))) {
      return true;
    }

    if (next == '\\' && quoting.escapes != Quoting::Escapes::None) {
      // A heredoc is read line by line, also where a line is continued.
      if (quoting.close == '\n' && cursor_.peek(1) == '\n') {
        return true;
      }
      read_backslash(quoting);
    } else if (const std::optional<std::size_t> hole = cursor_.hole()) {
      flush_text();
      emit(Pbc::HOLE, cursor_.take(first_character(cursor_.rest()).size), After::Value,
           static_cast<std::uint32_t>(*hole));
    } else if (next != '#' || !quoting.interpolates() || !read_interpolation(quoting)) {
      quoting.count_bracket(next);
      text_ += next;
      cursor_.step();
    }
  }
}

// What cannot mean anything but itself is simply copied.
void Lexer::read_plain_run(const Quoting& quoting) {
  const std::string_view rest = cursor_.rest();
  std::size_t size = 0;

  for (const char c : rest) {
    if (c == quoting.close || c == quoting.open || c == '\\' || c == '#' || c == '\n' ||
        c == hole_lead_byte || (quoting.is_word && is_space(c))) {
      break;
    }
    ++size;
  }

  text_ += cursor_.text(cursor_.take(size));
}

void Lexer::read_backslash(const Quoting& quoting) {
  cursor_.refuse_hole(1);
  const char next = cursor_.peek(1);
  const bool is_delimiter = next != '\0' && (next == quoting.close || next == quoting.open);
  const bool is_literal_space = quoting.is_word && is_space(next);

  if (quoting.escapes == Quoting::Escapes::All && !is_literal_space) {
    const std::uint32_t begin = cursor_.offset();
    read_escape(cursor_, text_);
    if (!byte_escape_ && !text_.empty() && !is_ascii(text_.back())) {
      byte_escape_ = cursor_.since(begin);
    }
    return;
  }

  bool keeps_backslash = !is_delimiter && !is_literal_space && next != '\\';
  if (quoting.escapes == Quoting::Escapes::Regexp) {
    if (next == '\n') {
      cursor_.take(1);
      cursor_.step();
      return;
    }
    keeps_backslash = !is_delimiter || is_one_of(next, "$*+.?^|()[]{}<>");
  }

  if (keeps_backslash) {
    text_ += '\\';
  }
  text_ += next;
  cursor_.take(1);
  cursor_.step();
}

// An interpolation is `#{code}`, `#@name` or `#$name`. The result is false if the `#` is only
// itself.
bool Lexer::read_interpolation(const Quoting& quoting) {
  if (cursor_.peek(1) == '{') {
    flush_text();
    open(Pbc::INTERPOLATION_BEGIN, cursor_.take(2), Construct::Interpolation);
    lex_until_closed();
    return true;
  }

  if (cursor_.peek(2) == quoting.close || sigil_variable_size(1) == 0) {
    return false;
  }

  flush_text();
  emit(Pbc::INTERPOLATION_BEGIN, cursor_.take(1), After::Operator);
  lex_sigil_variable();
  emit(Pbc::INTERPOLATION_END, after_last(), After::Value);
  return true;
}

void Lexer::flush_text() {
  if (!text_.empty()) {
    emit(Pbc::TEXT, cursor_.ahead(0), After::Value, take_text());
  }
}

std::uint32_t Lexer::take_text() {
  if (byte_escape_ && !support::is_utf8(text_)) {
    cursor_.fail(*byte_escape_, "the escapes in this string do not make UTF-8 text",
                 "write a character as itself or as `\\u00e9`; to leave the escape to the "
                 "command, use single quotes");
  }

  byte_escape_.reset();
  return add_text(std::exchange(text_, {}));
}

std::uint32_t Lexer::add_text(std::string text) {
  out_.texts.push_back(std::move(text));
  return static_cast<std::uint32_t>(out_.texts.size() - 1);
}

}  // namespace pwc::frontend::pbc::syntax
