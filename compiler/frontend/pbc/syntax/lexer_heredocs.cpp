// The tokens of a heredoc stand where its opener does, as if it were a string.

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/layout.h"
#include "compiler/frontend/pbc/syntax/lexer.h"

namespace pwc::frontend::pbc::syntax {
namespace {

std::size_t width_after(std::size_t width, char blank) {
  constexpr std::size_t tab_width = 8;
  return blank == '\t' ? width + tab_width - width % tab_width : width + 1;
}

// `<<~` takes a margin from every line: the indentation of the least indented one.
class Margin {
 public:
  // `text` is the index of a text that holds the indentation alone.
  void add_indentation(std::uint32_t text) { indentations_.push_back(text); }

  void measure(std::string_view indentation) {
    std::size_t width = 0;
    for (const char blank : indentation) {
      width = width_after(width, blank);
    }
    width_ = std::min(width_.value_or(width), width);
  }

  void remove(std::vector<std::string>& texts) const {
    for (const std::uint32_t index : indentations_) {
      std::string& text = texts[index];
      std::size_t size = 0;
      std::size_t width = 0;

      while (size < text.size() && width_after(width, text[size]) <= width_.value_or(0)) {
        width = width_after(width, text[size++]);
      }
      text.erase(0, size);
    }
  }

 private:
  std::vector<std::uint32_t> indentations_;
  std::optional<std::size_t> width_;
};

std::string_view without_indentation(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

bool is_almost(std::string_view line, std::string_view name) {
  line = without_indentation(line);
  return line.starts_with(name) && !(line.size() > name.size() && is_name_part(line[name.size()]));
}

}  // namespace

// The result is false if the `<<` is an operator.
bool Lexer::lex_heredoc() {
  const char style = is_one_of(cursor_.peek(2), "-~") ? cursor_.peek(2) : '\0';
  const std::size_t start = style == '\0' ? 2 : 3;
  const char quote = is_one_of(cursor_.peek(start), "'\"`") ? cursor_.peek(start) : '\0';

  std::string_view name;
  std::size_t size = 0;

  if (quote == '\0') {
    name = cursor_.rest().substr(start, cursor_.name_size(start));
    size = start + name.size();
    if (name.empty()) {
      return false;
    }
  } else {
    const std::size_t end = cursor_.rest().find_first_of(std::string{quote, '\n'}, start + 1);
    if (end == std::string_view::npos || cursor_.peek(end) != quote) {
      cursor_.fail(cursor_.ahead(start + 1), "the name of this heredoc lacks its closing quote");
    }
    name = cursor_.rest().substr(start + 1, end - start - 1);
    size = end + 1;
  }

  const Place opener = cursor_.take(size);
  const std::size_t first =
      begin_literal(quote == '`' ? Pbc::BACKTICK_BEGIN : Pbc::STRING_BEGIN, opener);

  cursor_.enter_heredoc();
  read_heredoc(
      opener, name, style,
      {.close = '\n', .escapes = quote == '\'' ? Quoting::Escapes::None : Quoting::Escapes::All});
  cursor_.leave_heredoc(opener.end);

  end_literal(first, opener);
  return true;
}

void Lexer::read_heredoc(Place opener, std::string_view name, char style, Quoting quoting) {
  Margin margin;
  std::optional<Place> almost;
  bool is_continued = false;
  bool has_met_opener = false;

  while (true) {
    const std::string_view line = cursor_.rest_of_line();
    const std::string_view content = without_indentation(line);
    if (!is_continued && (style == '\0' ? line : content) == name) {
      break;
    }
    if (!almost && is_almost(line, name)) {
      almost = cursor_.ahead(line.size());
    }

    // Without its terminator, a heredoc takes in the code up to that of the next of its name.
    if (!has_met_opener && content.find(cursor_.text(opener)) != std::string_view::npos) {
      has_met_opener = true;
      if (Layout(code_.text).is_unterminated(opener.begin)) {
        note_overrun(opener, "heredoc", cursor_.ahead(line.size()),
                     fmt::format("end it with a line that is just `{}`", name));
      }
    }

    if (style == '~') {
      const std::string_view indentation = line.substr(0, line.size() - content.size());
      if (!content.empty()) {
        margin.measure(indentation);
      }

      flush_text();
      const std::uint32_t text = add_text(std::string(indentation));
      emit(Pbc::TEXT, cursor_.take(indentation.size()), After::Value, text);
      margin.add_indentation(text);
    }

    if (!read_content(quoting)) {
      fail_unclosed_heredoc(opener, name, almost);
    }
    is_continued = cursor_.peek() == '\\';
    if (is_continued) {
      cursor_.take(1);
    } else {
      text_ += '\n';
    }
    cursor_.step();
  }

  cursor_.skip_line();
  margin.remove(out_.texts);
}

void Lexer::fail_unclosed_heredoc(Place opener, std::string_view name,
                                  std::optional<Place> almost) const {
  diagnostics::Diagnostic error = syntax_error(code_, opener, "this heredoc is never closed");
  error.label(fmt::format("needs a line that is just `{}`", name));

  if (almost) {
    const bool is_only_indented = without_indentation(cursor_.text(*almost)) == name;
    error.note(code_.origin(almost->begin, almost->end),
               is_only_indented ? "this line is indented, which only `<<-` and `<<~` allow"
                                : "this line has more after the name, if only a space");
  }

  throw Mistake{std::move(error)};
}

}  // namespace pwc::frontend::pbc::syntax
