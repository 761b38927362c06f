#include "runtime/el/java_pattern.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include "runtime/el/calls.h"
#include "runtime/el/java_classes.h"

namespace pwc::el {
namespace {

constexpr int max_pattern_depth = 60;
constexpr char32_t end_of_pattern = 0xFFFFFFFF;

constexpr const char* any_character = "(?s:.)";
constexpr const char* line_end = R"([\n\r\x{85}\x{2028}\x{2029}])";
constexpr const char* not_within_crlf = R"((?!(?<=\r)\n))";

// Java's `\b`, unlike its `\w`, knows the letters of every script.
constexpr const char* word_character = R"([\p{L}\p{Nd}\p{Mn}_])";

bool is_among(char32_t character, std::string_view bytes) {
  return character < 0x80 && bytes.find(static_cast<char>(character)) != std::string_view::npos;
}

bool is_ascii_letter_or_digit(char32_t character) {
  return character < 0x80 && absl::ascii_isalnum(character);
}

std::u32string code_points_of(std::string_view text) {
  std::u32string points;
  for (const unsigned char byte : text) {
    if ((byte & 0xC0) == 0x80 && !points.empty()) {
      points.back() = points.back() << 6 | (byte & 0x3F);
    } else {
      points += static_cast<char32_t>(byte & (0x7F >> std::countl_one(byte)));
    }
  }
  return points;
}

// As Java does first: what stands between `\Q` and `\E` is escaped character by character.
std::u32string without_quoting(const std::u32string& pattern) {
  std::u32string plain;

  for (std::size_t index = 0; index < pattern.size();) {
    if (pattern.compare(index, 2, U"\\Q") != 0) {
      const std::size_t length = pattern[index] == '\\' ? 2 : 1;
      plain += pattern.substr(index, length);
      index += length;
      continue;
    }

    const std::size_t end = std::min(pattern.find(U"\\E", index + 2), pattern.size());
    for (const char32_t character : pattern.substr(index + 2, end - index - 2)) {
      plain += code_points_of(absl::StrFormat("\\x{%x}", static_cast<unsigned>(character)));
    }
    index = end + 2;
  }
  return plain;
}

std::string spelt(char32_t character) {
  return is_ascii_letter_or_digit(character)
             ? std::string(1, static_cast<char>(character))
             : absl::StrFormat("\\x{%x}", static_cast<unsigned>(character));
}

// A class of characters. PCRE2 has no operators on classes, so those become lookaheads.
struct CharacterSet {
  // As they stand between brackets.
  std::string members;

  // Patterns that match one character each.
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
  explicit PatternTranslator(const std::string& pattern)
      : written_(pattern), pattern_(without_quoting(code_points_of(pattern))) {}

  std::string translate() {
    std::string translated = alternatives();
    if (peek() != end_of_pattern) {
      reject("a `)` closes no group");
    }

    // PCRE2 shows a match only as much of the text before it as its longest lookbehind needs, which
    // is too little for one within another, such as that of a `\b`.
    return looks_behind_ ? translated + "(?(DEFINE)(?<=.{255}))" : translated;
  }

 private:
  struct Flags {
    bool ignores_case = false;
    bool has_unix_lines = false;
    bool is_multiline = false;
    bool dot_matches_all = false;
    bool has_comments = false;
  };

  [[noreturn]] void reject(const char* reason) const {
    throw CallError(absl::StrFormat("`%s` is not a regular expression: %s", written_, reason));
  }

  [[noreturn]] void refuse(const std::string& what) const {
    throw CallError(
        absl::StrFormat("pwc does not have %s, in the regular expression `%s`", what, written_));
  }

  char32_t at(std::size_t index) const {
    return index < pattern_.size() ? pattern_[index] : end_of_pattern;
  }

  // The next character that counts.
  char32_t peek() {
    while (flags_.has_comments && is_among(at(position_), " \t\n\v\f\r#")) {
      const bool is_comment = at(position_++) == '#';
      while (is_comment && at(position_) != end_of_pattern && !ends_line(at(position_))) {
        ++position_;
      }
    }
    return at(position_);
  }

  bool ends_line(char32_t character) const {
    const std::u32string_view ends = flags_.has_unix_lines ? U"\n" : U"\n\r\x85\u2028\u2029";
    return ends.find(character) != std::u32string_view::npos;
  }

  bool accept(char32_t character) {
    const bool is_next = peek() == character;
    position_ += is_next ? 1 : 0;
    return is_next;
  }

  // The very next character.
  char32_t take() {
    if (at(position_) == end_of_pattern) {
      reject("it ends too early");
    }
    return at(position_++);
  }

  std::string take_until(char32_t closer) {
    std::string text;
    for (char32_t character = take(); character != closer; character = take()) {
      text += character < 0x80 ? static_cast<char>(character) : '?';
    }
    return text;
  }

  std::string alternatives() {
    std::string translated;

    while (peek() != end_of_pattern && peek() != ')') {
      if (accept('|')) {
        translated += '|';
      } else if (const std::string item = atom(); !item.empty()) {
        translated += item + quantifier();
      }
    }
    return translated;
  }

  std::string quantifier() {
    std::string text;
    if (is_among(peek(), "?*+")) {
      text = static_cast<char>(take());
    } else if (accept('{')) {
      text = "{" + take_until('}') + "}";
      if (!absl::ascii_isdigit(text[1]) || std::ranges::count(text, ',') > 1 ||
          text.find_first_not_of("0123456789,", 1) != text.size() - 1) {
        reject("a count is written `{2}`, `{2,}` or `{2,5}`");
      }
    }

    if (!text.empty() && is_among(peek(), "?+")) {
      text += static_cast<char>(take());
    }
    return text;
  }

  // Empty for a change of the flags.
  std::string atom() {
    switch (const char32_t character = take()) {
      case '(':
        return group();
      case '[':
        return bracketed().pattern();
      case '\\':
        return escape();
      case '.':
        return flags_.dot_matches_all  ? any_character
               : flags_.has_unix_lines ? R"([^\n])"
                                       : R"([^\n\r\x{85}\x{2028}\x{2029}])";
      case '^':
        return start_of_line();
      case '$':
        return end_of_line(flags_.is_multiline);
      case '?':
      case '*':
      case '+':
      case '{':
        reject("a quantifier follows nothing that can be repeated");
      default:
        return range(character, character).pattern();
    }
  }

  std::string start_of_line() const {
    if (!flags_.is_multiline) {
      return R"((?:\A))";
    }
    return flags_.has_unix_lines
               ? R"((?:(?:\A|(?<=\n))(?!\z)))"
               : absl::StrFormat(R"((?:(?:\A|(?<=%s)%s)(?!\z)))", line_end, not_within_crlf);
  }

  std::string end_of_line(bool is_any_line) const {
    const char* then = is_any_line ? "" : R"(\z)";
    return flags_.has_unix_lines
               ? absl::StrFormat(R"((?=\z|\n%s))", then)
               : absl::StrFormat(R"((?=\z|%s(?:\r\n|%s)%s))", not_within_crlf, line_end, then);
  }

  std::string group() {
    const Flags outer = flags_;
    std::string opener = "(";

    if (!accept('?')) {
      ++group_count_;
    } else if (is_among(at(position_), ":=!>")) {
      opener = std::string("(?") + static_cast<char>(take());
    } else if (at(position_) == '<' && is_among(at(position_ + 1), "=!")) {
      looks_behind_ = true;
      position_ += 1;
      opener = std::string("(?<") + static_cast<char>(take());
    } else if (accept('<')) {
      opener = "(?<" + group_name() + ">";
      ++group_count_;
    } else if (read_flags() == ')') {
      return "";
    } else {
      opener = "(?:";
    }

    descend();
    const std::string inside = alternatives();
    if (!accept(')')) {
      reject("a `(` is never closed");
    }
    --depth_;

    flags_ = outer;
    return opener + inside + ")";
  }

  void descend() {
    if (++depth_ > max_pattern_depth) {
      refuse("room for so many nested groups and classes");
    }
  }

  std::string group_name() {
    std::string name = take_until('>');
    if (!absl::ascii_isalpha(name[0]) || !std::ranges::all_of(name, absl::ascii_isalnum)) {
      reject("a group's name is a letter, and then letters and digits");
    }
    return name;
  }

  // Gives the `:` or `)` after them.
  char32_t read_flags() {
    for (bool is_on = true;;) {
      switch (const char32_t letter = take()) {
        case 'i':
          flags_.ignores_case = is_on;
          break;
        case 'd':
          flags_.has_unix_lines = is_on;
          break;
        case 'm':
          flags_.is_multiline = is_on;
          break;
        case 's':
          flags_.dot_matches_all = is_on;
          break;
        case 'x':
          flags_.has_comments = is_on;
          break;
        case 'c':
        case 'u':
        case 'U':
          refuse("the flag `" + spelt(letter) + "`");
        case ':':
        case ')':
          return letter;
        default:
          if (letter != '-' || !std::exchange(is_on, false)) {
            reject("`(?` starts no kind of group");
          }
      }
    }
  }

  // After a backslash outside a class.
  std::string escape() {
    if (const std::optional<CharacterSet> set = named_set()) {
      return set->pattern();
    }
    if (is_among(at(position_), "123456789")) {
      return numbered_reference();
    }
    if (!is_among(at(position_), "ABGRXZbkz")) {
      const char32_t character = escaped_character();
      return range(character, character).pattern();
    }

    switch (const char32_t letter = take()) {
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
        // Java's gives the `\n` of a CRLF back, but not when it is repeated.
        return is_among(peek(), "?*+{") ? R"(\R)" : R"((?:\r\n|\v))";
      case 'k':
        if (!accept('<')) {
          reject("`\\k` needs a `<name>`");
        }
        return reference(group_name());
      default:
        refuse("`\\" + spelt(letter) + "`");
    }
  }

  // A further digit counts if the pattern has that many groups so far.
  std::string numbered_reference() {
    unsigned number = take() - '0';
    while (is_among(peek(), "0123456789") && 10 * number + (peek() - '0') <= group_count_) {
      number = 10 * number + (take() - '0');
    }
    return reference(std::to_string(number));
  }

  std::string reference(const std::string& group) const {
    if (flags_.ignores_case) {
      refuse("a reference to a group where case is ignored");
    }
    return "\\g{" + group + "}";
  }

  // After a backslash, if `\d`, `\p{L}` or the like follows.
  std::optional<CharacterSet> named_set() {
    if (!is_among(at(position_), "dDhHpPsSvVwW")) {
      return std::nullopt;
    }

    const auto letter = static_cast<char>(take());
    std::optional<std::string> members = java_shorthand(absl::ascii_tolower(letter));
    if (!members) {
      const std::string name = accept('{') ? take_until('}') : spelt(take());
      members = java_class(name, flags_.ignores_case);
      if (!members) {
        refuse("the class `" + name + "`");
      }
    }

    const CharacterSet set{*members};
    return absl::ascii_isupper(letter) ? set.negated() : set;
  }

  // After a backslash.
  char32_t escaped_character() {
    constexpr std::u32string_view letters = U"aefnrt";
    constexpr std::u32string_view controls = U"\a\x1b\f\n\r\t";

    const char32_t character = take();
    if (const std::size_t index = letters.find(character); index != std::u32string_view::npos) {
      return controls[index];
    }

    switch (character) {
      case '0':
        return digits(8, 1, is_among(at(position_), "0123") ? 3 : 2);
      case 'c':
        return take() ^ 64U;
      case 'u':
        return utf16_character();
      case 'x':
        return hexadecimal_character();
      case 'N':
        refuse("`\\N`");
      default:
        if (is_ascii_letter_or_digit(character)) {
          reject("a backslash stands before a letter or digit that has no meaning there");
        }
        return character;
    }
  }

  char32_t digits(unsigned base, int least, int most) {
    const std::string_view allowed = base == 8 ? "01234567" : "0123456789abcdefABCDEF";
    char32_t value = 0;

    int count = 0;
    for (; count < most && is_among(peek(), allowed); ++count) {
      value = value * base + allowed.find(absl::ascii_tolower(take()));
    }
    if (count < least) {
      reject("an escape lacks a digit");
    }
    return value;
  }

  char32_t hexadecimal_character() {
    if (!accept('{')) {
      return digits(16, 2, 2);
    }

    const char32_t character = digits(16, 1, 8);
    if (!accept('}')) {
      reject("a `\\x{` is never closed");
    }
    return character;
  }

  char32_t utf16_character() {
    const char32_t first = digits(16, 4, 4);
    if (first < 0xD800 || first > 0xDBFF || pattern_.compare(position_, 2, U"\\u") != 0) {
      return first;
    }

    position_ += 2;
    const char32_t second = digits(16, 4, 4);
    if (second < 0xDC00 || second > 0xDFFF) {
      refuse("halves of characters");
    }
    return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
  }

  // Java ignores the case of ASCII letters alone.
  CharacterSet range(char32_t first, char32_t last) const {
    CharacterSet set{first == last ? spelt(first) : spelt(first) + "-" + spelt(last)};

    for (char32_t letter = first; flags_.ignores_case && letter <= std::min(last, U'z'); ++letter) {
      if (absl::ascii_isalpha(letter)) {
        set.members += spelt(letter ^ ('a' - 'A'));
      }
    }
    return set;
  }

  // After a `[`.
  CharacterSet bracketed() {
    descend();
    const bool is_negated = at(position_) == '^' && accept('^');

    CharacterSet set = operand(/*is_first=*/true);
    while (!accept(']')) {
      position_ += 2;
      set = set.intersected(operand(/*is_first=*/false));
    }

    --depth_;
    return is_negated ? set.negated() : set;
  }

  // The members of a class up to its `]` or the next `&&`.
  CharacterSet operand(bool is_first) {
    CharacterSet set;

    // A `]` at the very start is a member.
    while ((peek() != ']' || (is_first && set.empty())) &&
           pattern_.compare(position_, 2, U"&&") != 0) {
      if (peek() == '&' && (flags_.has_comments || !is_first)) {
        refuse("a plain `&` after `&&` or under the flag `x`");
      }
      set.add(accept('[') ? bracketed() : member());
    }

    if (set.empty()) {
      refuse("a `&&` with nothing on one side");
    }
    return set;
  }

  CharacterSet member() {
    const bool is_escaped = accept('\\');
    if (is_escaped && pattern_.compare(position_, 2, U"v-") == 0) {
      refuse("a range from `\\v`");
    }
    if (const std::optional<CharacterSet> set = is_escaped ? named_set() : std::nullopt) {
      return *set;
    }

    const char32_t first = is_escaped ? escaped_character() : take();
    if (peek() != '-' || is_among(at(position_ + 1), "[]")) {
      return range(first, first);
    }

    ++position_;
    const char32_t last = accept('\\') ? escaped_character() : take();
    if (last < first) {
      reject("a range ends before it starts");
    }
    return range(first, last);
  }

  const std::string& written_;
  const std::u32string pattern_;
  std::size_t position_ = 0;

  Flags flags_;
  unsigned group_count_ = 0;
  int depth_ = 0;
  bool looks_behind_ = false;
};

}  // namespace

std::string to_pcre(const std::string& java_pattern) {
  return PatternTranslator(java_pattern).translate();
}

}  // namespace pwc::el
