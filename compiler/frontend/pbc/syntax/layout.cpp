#include "compiler/frontend/pbc/syntax/layout.h"

#include <algorithm>
#include <string>

#include <absl/strings/ascii.h>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::pbc::syntax {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::string_view leading_word(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, is_name_part) - text.begin());
}

std::string_view without_trailing_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// A block's parameters, whole or begun, may stand after its opener, and then a comment.
std::string_view up_to_parameters(std::string_view text) {
  text = without_trailing_blanks(text.substr(0, text.rfind(" # ")));

  const auto is_in_parameters = [](char c) { return is_name_part(c) || is_one_of(c, " ,*&():="); };
  std::size_t end = text.size() - (text.ends_with('|') ? 1 : 0);
  while (end > 0 && is_in_parameters(text[end - 1])) {
    --end;
  }

  if (end > 0 && text[end - 1] == '|') {
    return without_trailing_blanks(text.substr(0, end - 1));
  }
  return text.ends_with('|') ? without_trailing_blanks(text.substr(0, text.size() - 1)) : text;
}

bool is_comment_or_blank(const Line& line) {
  return line.text.empty() || line.text.starts_with('#');
}

bool is_assignment(const Line& line) {
  const std::string_view name = line.first_word();
  return !name.empty() && line.text.substr(name.size()).starts_with(" = ");
}

bool is_meant_as_terminator(const Line& line, std::string_view name) {
  return line.first_word() == name ||
         (line.text == line.first_word() && line.text != "end" &&
          support::near_match(name, {std::string(line.text)}).has_value());
}

}  // namespace

std::string_view Line::first_word() const {
  return leading_word(text);
}

bool Line::closes_block() const {
  return text.starts_with('}') || first_word() == "end";
}

bool Line::continues_block() const {
  return is_among(first_word(), {"else", "elsif", "when", "rescue", "ensure"});
}

std::string_view Line::block_opener() const {
  const std::string_view head = up_to_parameters(text);

  // After an operator, a brace starts a hash.
  if (head.ends_with('{')) {
    const std::string_view before = without_trailing_blanks(head.substr(0, head.size() - 1));
    const bool follows_call = !before.empty() && (is_name_part(before.back()) ||
                                                  before.ends_with(')') || before.ends_with("->"));
    return follows_call ? "{" : "";
  }

  const std::string_view word = first_word();
  if (is_among(word, {"if", "unless", "case", "while", "until", "for", "begin", "def", "class",
                      "module"})) {
    return text.ends_with(" end") || text.ends_with(";end") ? "" : word;
  }
  return head == "do" || head.ends_with(" do") || head.ends_with(")do") ? "do" : "";
}

bool Line::leaves_statement(int outer_indentation) const {
  if (text == "}" || text == "end") {
    return indentation < outer_indentation;
  }

  const std::string_view opener = block_opener();
  return indentation <= outer_indentation && (opener == "{" || opener == "do");
}

Line Layout::line_at(std::uint32_t offset) const {
  constexpr int tab_width = 8;

  // On the first line, `nowhere + 1` is its start.
  auto begin = static_cast<std::uint32_t>(text_.substr(0, offset).rfind('\n') + 1);
  int indentation = 0;
  for (; begin < text_.size() && is_one_of(text_[begin], " \t"); ++begin) {
    indentation += text_[begin] == '\t' ? tab_width - indentation % tab_width : 1;
  }

  const std::string_view rest = text_.substr(begin);
  const std::string_view text = without_trailing_blanks(rest.substr(0, rest.find('\n')));
  return {{begin, begin + static_cast<std::uint32_t>(text.size())}, text, indentation};
}

bool Layout::starts_line(std::uint32_t offset) const {
  const std::size_t before = text_.substr(0, offset).find_last_not_of(" \t");
  return before == nowhere || text_[before] == '\n';
}

std::string_view Layout::margin_before(std::uint32_t offset) const {
  const std::string_view before = text_.substr(0, line_at(offset).place.begin);
  return before.substr(before.rfind('\n') + 1);
}

std::optional<Line> Layout::following(const Line& line) const {
  const std::size_t end = text_.find('\n', line.place.end);
  if (end == nowhere || end + 1 == text_.size()) {
    return std::nullopt;
  }
  return line_at(static_cast<std::uint32_t>(end + 1));
}

std::optional<Line> Layout::next(const Line& line) const {
  std::optional<Line> found = following(line);
  while (found && is_comment_or_blank(*found)) {
    found = following(*found);
  }
  return found;
}

std::optional<Line> Layout::previous(const Line& line) const {
  Line found = line;
  do {
    const std::size_t end = text_.substr(0, found.place.begin).rfind('\n');
    if (end == nowhere) {
      return std::nullopt;
    }
    found = line_at(static_cast<std::uint32_t>(end));
  } while (is_comment_or_blank(found));
  return found;
}

std::optional<Layout::HeredocEnd> Layout::heredoc_end(std::uint32_t opener,
                                                      const Line& before) const {
  const std::string_view rest = text_.substr(opener);
  const std::size_t start = std::min(rest.find_first_not_of("-~", 2), rest.size());
  const bool is_quoted = start < rest.size() && is_one_of(rest[start], "'\"`");

  std::string_view name = rest.substr(start + (is_quoted ? 1 : 0));
  name = is_quoted ? name.substr(0, name.find_first_of(std::string{rest[start], '\n'}))
                   : leading_word(name);
  if (name.empty()) {
    return std::nullopt;
  }

  const std::string_view spelling = rest.substr(0, name.data() + name.size() - rest.data());
  const bool may_be_indented = is_one_of(rest[2], "-~");
  const int indentation = line_at(opener).indentation;
  bool has_left = false;

  for (std::optional<Line> line = following(before); line; line = following(*line)) {
    if (line->text == name && (may_be_indented || line->indentation == 0)) {
      return HeredocEnd{*line, true};
    }

    has_left = has_left || line->leaves_statement(indentation);
    if (line->text.find(spelling) != nowhere && (has_left || is_assignment(*line))) {
      break;
    }
  }
  return HeredocEnd{guess_heredoc_end(name, indentation, before), false};
}

Line Layout::guess_heredoc_end(std::string_view name, int indentation, const Line& before) const {
  const std::optional<Line> first = next(before);
  const bool is_indented = first && first->indentation > indentation;
  Line last = before;

  for (std::optional<Line> line = first; line; line = next(*line)) {
    if (is_meant_as_terminator(*line, name)) {
      return *line;
    }
    if (line->leaves_statement(indentation) ||
        (line->indentation <= indentation && (is_indented || is_assignment(*line)))) {
      break;
    }
    last = *line;
  }
  return last;
}

bool Layout::is_unterminated(std::uint32_t opener) const {
  const std::optional<HeredocEnd> end = heredoc_end(opener, line_at(opener));
  return end && !end->is_terminated;
}

Line Layout::after_heredocs(const Line& line) const {
  Line last = line;

  for (std::size_t at = line.text.find("<<"); at != nowhere; at = line.text.find("<<", at + 2)) {
    // `list <<item` is likelier to be an operator than a heredoc.
    const bool is_plausible = at + 2 < line.text.size() && !absl::ascii_islower(line.text[at + 2]);
    const auto opener = line.place.begin + static_cast<std::uint32_t>(at);

    if (const auto end = is_plausible ? heredoc_end(opener, last) : std::nullopt) {
      last = end->last_line;
    }
  }
  return last;
}

}  // namespace pwc::frontend::pbc::syntax
