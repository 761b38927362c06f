#include "compiler/frontend/pbc/recovery/broken_text.h"

#include <algorithm>

#include "compiler/frontend/pbc/syntax/characters.h"

namespace pwc::frontend::pbc {
namespace {

using syntax::is_one_of;

// The size takes in both quotes. A string that lacks its second ends with its line.
std::size_t size_of_string(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '\n' || text[at] == text.front()) {
      return text[at] == '\n' ? at : at + 1;
    }
    at += text[at] == '\\' ? 1 : 0;
  }
  return text.size();
}

// A string that lacks its closing quote has taken in what was meant to follow it.
std::string pattern_for_quoted(std::string_view string) {
  const bool is_closed = string.size() > 1 && string.back() == string.front();
  string = string.substr(1, string.size() - (is_closed ? 2 : 1));

  const std::size_t end = string.find_first_of(",]");
  return pattern_for_text(string.substr(0, end)) + (is_closed && end == string.npos ? "" : "*");
}

std::string_view without_leading_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

}  // namespace

bool WordInText::starts_line() const {
  const std::size_t last = before.find_last_not_of(" \t");
  return last == before.npos || before[last] == '\n';
}

bool WordInText::may_be_changed() const {
  if (std::ranges::any_of(
          std::initializer_list<std::string_view>{"def ", "self.", "class ", "module ", ":"},
          [&](std::string_view lead) { return before.ends_with(lead); })) {
    return true;
  }

  const std::string_view next = without_leading_spaces(after);
  const std::string_view sign = next.substr(0, next.find_first_not_of("+-*/|&<="));
  if (sign.ends_with('=')) {
    return sign != "==" && sign != "<=" && !next.starts_with("=>") && !next.starts_with("=~");
  }

  const bool is_iterated = after.starts_with(".each");
  return starts_line() && !is_iterated &&
         (sign == "<<" || next.starts_with(',') || after.starts_with('[') ||
          after.starts_with('.'));
}

NamePatterns WordInText::listed_names() const {
  NamePatterns patterns;
  bool is_at_line_start = false;

  for (std::string_view rest = after; !rest.empty() && rest.front() != ']';) {
    const char next = rest.front();
    std::size_t size = 1;

    if (is_one_of(next, "'\"")) {
      size = size_of_string(rest);
      patterns.push_back(pattern_for_quoted(rest.substr(0, size)));
    } else if (next == '}' ||
               (is_at_line_start && syntax::is_name_start(next) && !patterns.empty())) {
      break;
    } else if (!is_one_of(next, " \t\n[(),")) {
      patterns.emplace_back("*");
      break;
    }

    is_at_line_start = next == '\n' || (is_at_line_start && is_one_of(next, " \t"));
    rest.remove_prefix(size);
  }
  return patterns.empty() ? NamePatterns{"*"} : patterns;
}

std::vector<WordInText> words_in(std::string_view text) {
  std::vector<WordInText> words;

  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t size = 1;

    if (is_one_of(rest.front(), "'\"")) {
      size = size_of_string(rest);
    } else if (rest.starts_with("# ")) {
      size = std::min(rest.find('\n'), rest.size());
    } else if (syntax::is_name_start(rest.front()) || is_one_of(rest.front(), "@$")) {
      size = std::find_if_not(rest.begin() + 1, rest.end(), syntax::is_name_part) - rest.begin();
      size += size < rest.size() && is_one_of(rest[size], "?!") ? 1 : 0;
      words.push_back({rest.substr(0, size), text.substr(0, at), rest.substr(size)});
    }
    at += size;
  }
  return words;
}

}  // namespace pwc::frontend::pbc
