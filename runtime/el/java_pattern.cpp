#include "runtime/el/java_pattern.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include "runtime/el/java_classes.h"
#include "runtime/el/java_pattern_reader.h"

namespace pwc::el {
namespace {

constexpr int max_pattern_depth = 60;

constexpr const char* any_character = "(?s:.)";
constexpr const char* line_end = R"([\n\r\x{85}\x{2028}\x{2029}])";
constexpr const char* not_within_crlf = R"((?!(?<=\r)\n))";

// Java's `\b`, unlike its `\w`, knows the letters of every script.
constexpr const char* word_character = R"([\p{L}\p{Nd}\p{Mn}_])";

std::string spelt(char32_t character) {
  return is_ascii_letter_or_digit(character)
             ? std::string(1, static_cast<char>(character))
             : absl::StrFormat("\\x{%x}", static_cast<unsigned>(character));
}

// PCRE2 has no operators on classes of characters, so those become lookaheads.
struct CharacterSet {
  // The members are written as they stand between brackets.
  std::string members;

  // These patterns match one character each.
  std::vector<std::string> others;

  static CharacterSet of_pattern(std::string pattern) { return {.others = {std::move(pattern)}}; }

  bool empty() const { return members.empty() && others.empty(); }

  void add(const CharacterSet& more) {
    members += more.members;
    others.insert(others.end(), more.others.begin(), more.others.end());
  }

  CharacterSet negated() const {
    return of_pattern(others.empty() ? "[^" + members + "]"
                                     : "(?:(?!" + pattern() + ")" + any_character + ")");
  }

  CharacterSet intersected(const CharacterSet& other) const {
    return of_pattern("(?:(?=" + pattern() + ")" + other.pattern() + ")");
  }

  std::string pattern() const {
    std::string choices = members.empty() ? "" : "[" + members + "]";
    for (const std::string& other : others) {
      choices += (choices.empty() ? "" : "|") + other;
    }
    return others.size() + (members.empty() ? 0 : 1) > 1 ? "(?>" + choices + ")" : choices;
  }
};

class PatternTranslator {
 public:
  explicit PatternTranslator(const std::string& pattern) : reader_(pattern) {}

  std::string translate() {
    std::string translated = alternatives();
    if (reader_.peek() != end_of_pattern) {
      reader_.reject("a `)` closes no group");
    }

    // PCRE2 shows a match only as much of the text before it as its longest lookbehind needs, which
    // is too little for one within another, such as that of a `\b`.
    return looks_behind_ ? translated + "(?(DEFINE)(?<=.{255}))" : translated;
  }

 private:
  std::string alternatives() {
    std::string translated;

    while (reader_.peek() != end_of_pattern && reader_.peek() != ')') {
      if (reader_.accept('|')) {
        translated += '|';
      } else if (const std::string item = atom(); !item.empty()) {
        translated += item + quantifier();
      }
    }
    return translated;
  }

  std::string quantifier() {
    std::string text;
    if (is_among(reader_.peek(), "?*+")) {
      text = static_cast<char>(reader_.take());
    } else if (reader_.accept('{')) {
      text = "{" + reader_.take_until('}') + "}";
      if (!absl::ascii_isdigit(text[1]) || std::ranges::count(text, ',') > 1 ||
          text.find_first_not_of("0123456789,", 1) != text.size() - 1) {
        reader_.reject("a count is written `{2}`, `{2,}` or `{2,5}`");
      }
    }

    if (!text.empty() && is_among(reader_.peek(), "?+")) {
      text += static_cast<char>(reader_.take());
    }
    return text;
  }

  // The result is empty for a change of the flags.
  std::string atom() {
    switch (const char32_t character = reader_.take()) {
      case '(':
        return group();
      case '[':
        return bracketed().pattern();
      case '\\':
        return escape();
      case '.':
        return reader_.flags.dot_matches_all  ? any_character
               : reader_.flags.has_unix_lines ? R"([^\n])"
                                              : R"([^\n\r\x{85}\x{2028}\x{2029}])";
      case '^':
        return start_of_line();
      case '$':
        return end_of_line(reader_.flags.is_multiline);
      case '?':
      case '*':
      case '+':
      case '{':
        reader_.reject("a quantifier follows nothing that can be repeated");
      default:
        return range(character, character).pattern();
    }
  }

  std::string start_of_line() const {
    if (!reader_.flags.is_multiline) {
      return R"((?:\A))";
    }
    return reader_.flags.has_unix_lines
               ? R"((?:(?:\A|(?<=\n))(?!\z)))"
               : absl::StrFormat(R"((?:(?:\A|(?<=%s)%s)(?!\z)))", line_end, not_within_crlf);
  }

  std::string end_of_line(bool is_any_line) const {
    const char* then = is_any_line ? "" : R"(\z)";
    return reader_.flags.has_unix_lines
               ? absl::StrFormat(R"((?=\z|\n%s))", then)
               : absl::StrFormat(R"((?=\z|%s(?:\r\n|%s)%s))", not_within_crlf, line_end, then);
  }

  std::string group() {
    const PatternFlags outer = reader_.flags;
    std::string opener = "(";

    if (!reader_.accept('?')) {
      ++group_count_;
    } else if (is_among(reader_.ahead(), ":=!>")) {
      opener = std::string("(?") + static_cast<char>(reader_.take());
    } else if (reader_.ahead() == '<' && is_among(reader_.ahead(1), "=!")) {
      looks_behind_ = true;
      reader_.skip(1);
      opener = std::string("(?<") + static_cast<char>(reader_.take());
    } else if (reader_.accept('<')) {
      opener = "(?<" + group_name() + ">";
      ++group_count_;
    } else if (read_flags() == ')') {
      return "";
    } else {
      opener = "(?:";
    }

    descend();
    const std::string inside = alternatives();
    if (!reader_.accept(')')) {
      reader_.reject("a `(` is never closed");
    }
    --depth_;

    reader_.flags = outer;
    return opener + inside + ")";
  }

  void descend() {
    if (++depth_ > max_pattern_depth) {
      reader_.refuse("room for so many nested groups and classes");
    }
  }

  std::string group_name() {
    std::string name = reader_.take_until('>');
    if (!absl::ascii_isalpha(name[0]) || !std::ranges::all_of(name, absl::ascii_isalnum)) {
      reader_.reject("a group's name is a letter, and then letters and digits");
    }
    return name;
  }

  // The result is the `:` or `)` after the flags.
  char32_t read_flags() {
    for (bool is_on = true;;) {
      switch (const char32_t letter = reader_.take()) {
        case 'i':
          reader_.flags.ignores_case = is_on;
          break;
        case 'd':
          reader_.flags.has_unix_lines = is_on;
          break;
        case 'm':
          reader_.flags.is_multiline = is_on;
          break;
        case 's':
          reader_.flags.dot_matches_all = is_on;
          break;
        case 'x':
          reader_.flags.has_comments = is_on;
          break;
        case 'c':
        case 'u':
        case 'U':
          reader_.refuse("the flag `" + spelt(letter) + "`");
        case ':':
        case ')':
          return letter;
        default:
          if (letter != '-' || !std::exchange(is_on, false)) {
            reader_.reject("`(?` starts no kind of group");
          }
      }
    }
  }

  // A backslash outside a class has just been taken.
  std::string escape() {
    if (const std::optional<CharacterSet> set = named_set()) {
      return set->pattern();
    }
    if (is_among(reader_.ahead(), "123456789")) {
      return numbered_reference();
    }
    if (!is_among(reader_.ahead(), "ABGRXZbkz")) {
      const char32_t character = reader_.escaped_character();
      return range(character, character).pattern();
    }

    switch (const char32_t letter = reader_.take()) {
      case 'A':
      case 'z':
        return "(?:\\" + spelt(letter) + ")";
      case 'Z':
        return end_of_line(false);
      case 'b':
        return absl::StrFormat("(?(?<=%1$s)(?!%1$s)|(?=%1$s))", word_character);
      case 'B':
        return absl::StrFormat("(?(?<=%1$s)(?=%1$s)|(?!%1$s))", word_character);
      case 'R':
        // Java's `\R` gives the `\n` of a CRLF back, but not when it is repeated.
        return is_among(reader_.peek(), "?*+{") ? R"(\R)" : R"((?:\r\n|\v))";
      case 'k':
        if (!reader_.accept('<')) {
          reader_.reject("`\\k` needs a `<name>`");
        }
        return reference(group_name());
      default:
        reader_.refuse("`\\" + spelt(letter) + "`");
    }
  }

  // A further digit counts if the pattern has that many groups so far.
  std::string numbered_reference() {
    unsigned number = reader_.take() - '0';
    while (is_among(reader_.peek(), "0123456789") &&
           10 * number + (reader_.peek() - '0') <= group_count_) {
      number = 10 * number + (reader_.take() - '0');
    }
    return reference(std::to_string(number));
  }

  std::string reference(const std::string& group) const {
    if (reader_.flags.ignores_case) {
      reader_.refuse("a reference to a group where case is ignored");
    }
    return "\\g{" + group + "}";
  }

  // A backslash has just been taken. There is a set if it begins `\d`, `\p{L}` or the like.
  std::optional<CharacterSet> named_set() {
    if (!is_among(reader_.ahead(), "dDhHpPsSvVwW")) {
      return std::nullopt;
    }

    const auto letter = static_cast<char>(reader_.take());
    std::optional<std::string> members = java_shorthand(absl::ascii_tolower(letter));
    if (!members) {
      const std::string name =
          reader_.accept('{') ? reader_.take_until('}') : spelt(reader_.take());
      members = java_class(name, reader_.flags.ignores_case);
      if (!members) {
        reader_.refuse("the class `" + name + "`");
      }
    }

    const CharacterSet set{*members};
    return absl::ascii_isupper(letter) ? set.negated() : set;
  }

  // Java ignores the case of ASCII letters alone.
  CharacterSet range(char32_t first, char32_t last) const {
    CharacterSet set{first == last ? spelt(first) : spelt(first) + "-" + spelt(last)};

    for (char32_t letter = first; reader_.flags.ignores_case && letter <= std::min(last, U'z');
         ++letter) {
      if (absl::ascii_isalpha(letter)) {
        set.members += spelt(letter ^ ('a' - 'A'));
      }
    }
    return set;
  }

  // The `[` has just been taken.
  CharacterSet bracketed() {
    descend();
    const bool is_negated = reader_.ahead() == '^' && reader_.accept('^');

    CharacterSet set = operand(/*is_first=*/true);
    while (!reader_.accept(']')) {
      reader_.skip(2);
      set = set.intersected(operand(/*is_first=*/false));
    }

    --depth_;
    return is_negated ? set.negated() : set;
  }

  // An operand is the members of a class up to its `]` or the next `&&`.
  CharacterSet operand(bool is_first) {
    CharacterSet set;

    // A `]` at the very start is a member.
    while ((reader_.peek() != ']' || (is_first && set.empty())) && !reader_.is_at(U"&&")) {
      if (reader_.peek() == '&' && (reader_.flags.has_comments || !is_first)) {
        reader_.refuse("a plain `&` after `&&` or under the flag `x`");
      }
      set.add(reader_.accept('[') ? bracketed() : member());
    }

    if (set.empty()) {
      reader_.refuse("a `&&` with nothing on one side");
    }
    return set;
  }

  CharacterSet member() {
    const bool is_escaped = reader_.accept('\\');
    if (is_escaped && reader_.is_at(U"v-")) {
      reader_.refuse("a range from `\\v`");
    }
    if (const std::optional<CharacterSet> set = is_escaped ? named_set() : std::nullopt) {
      return *set;
    }

    const char32_t first = is_escaped ? reader_.escaped_character() : reader_.take();
    if (reader_.peek() != '-' || is_among(reader_.ahead(1), "[]")) {
      return range(first, first);
    }

    reader_.skip(1);
    const char32_t last = reader_.accept('\\') ? reader_.escaped_character() : reader_.take();
    if (last < first) {
      reader_.reject("a range ends before it starts");
    }
    return range(first, last);
  }

  PatternReader reader_;
  unsigned group_count_ = 0;
  int depth_ = 0;
  bool looks_behind_ = false;
};

}  // namespace

std::string to_pcre(const std::string& java_pattern) {
  return PatternTranslator(java_pattern).translate();
}

}  // namespace pwc::el
