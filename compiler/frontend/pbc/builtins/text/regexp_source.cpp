#include "compiler/frontend/pbc/builtins/text/regexp_source.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "compiler/frontend/pbc/builtins/text/searcher.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"

namespace pwc::frontend::pbc::strings {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

constexpr std::array<std::pair<char, int>, 3> option_letters{
    {{'m', Searcher::multiline}, {'i', Searcher::ignore_case}, {'x', Searcher::extended}}};

// Ruby's shorthands are ASCII, though its `\b` and `[[:alpha:]]` are not. Oniguruma has no option
// for that mix.
std::string_view ascii_class(char shorthand) {
  switch (shorthand) {
    case 'd':
      return "[0-9]";
    case 'D':
      return "[^0-9]";
    case 'w':
      return "[a-zA-Z0-9_]";
    case 'W':
      return "[^a-zA-Z0-9_]";
    case 's':
      return R"([\x20\t-\r])";
    case 'S':
      return R"([^\x20\t-\r])";
    default:
      return "";
  }
}

// The list is the inside of `\u{61 62}`, which becomes `\x{61}\x{62}`.
std::string code_points(std::string_view list) {
  std::string out;
  for (std::size_t begin = list.find_first_not_of(" \t"); begin != nowhere;) {
    const std::size_t end = std::min(list.find_first_of(" \t", begin), list.size());
    out.append("\\x{").append(list.substr(begin, end - begin)).append("}");
    begin = list.find_first_not_of(" \t", end);
  }
  return out;
}

// The options are the letters of `(?mi-x)` or `(?mi-x:`, if `rest` starts with such.
std::string_view inline_options(std::string_view rest) {
  if (!rest.starts_with("(?")) {
    return "";
  }
  return rest.substr(2, rest.find_first_not_of("mixadu-", 2) - 2);
}

// The size is 0 unless `rest` starts with an interval such as `{2}` or `{1,3}`.
std::size_t interval_size(std::string_view rest) {
  if (!rest.starts_with('{')) {
    return 0;
  }

  const std::size_t end = rest.find_first_not_of("0123456789,", 1);
  const bool is_interval =
      end != nowhere && rest[end] == '}' && std::ranges::count(rest.substr(0, end), ',') <= 1;
  return is_interval ? end + 1 : 0;
}

// A comment could hold brackets that mislead the scan.
bool may_have_comments(std::string_view source, int options) {
  bool is_extended = (options & Searcher::extended) != 0;
  for (std::size_t at = source.find("(?"); at != nowhere; at = source.find("(?", at + 1)) {
    const std::string_view letters = inline_options(source.substr(at));
    is_extended = is_extended || letters.substr(0, letters.find('-')).find('x') != nowhere;
  }
  return source.find(is_extended ? "#" : "(?#") != nowhere;
}

// The other escapes can name a digit by its code, or refer back to one.
bool is_blind_escape(char escaped) {
  return std::string_view("dDwWsShHbBAzZGKRXntrfvea").find(escaped) != nowhere ||
         !(unicode::is_ascii_letter(escaped) || unicode::is_digit(escaped));
}

std::string letters_of(int options) {
  std::string letters;
  for (const auto& [letter, option] : option_letters) {
    if ((options & option) != 0) {
      letters += letter;
    }
  }
  return letters;
}

std::string between_slashes(std::string_view source) {
  std::string out;
  for (std::size_t at = 0; at < source.size(); ++at) {
    const auto byte = static_cast<unsigned char>(source[at]);

    if (byte == '\\') {
      out += source.substr(at++, 2);
    } else if (byte == '/') {
      out += "\\/";
    } else if ((byte < ' ' && !unicode::is_space(byte)) || byte == 0x7F) {
      std::array<char, 8> escape{};
      std::snprintf(escape.data(), escape.size(), "\\x%02X", byte);
      out += escape.data();
    } else {
      out += source[at];
    }
  }
  return out;
}

// The source is one group if the group that opens it is closed by its last character.
bool is_one_group(std::string_view source) {
  int groups = 0;
  int classes = 0;

  for (std::size_t at = 0; at < source.size(); ++at) {
    const char character = source[at];
    if (character == '\\') {
      ++at;
    } else if (character == '[' || (character == ']' && classes > 0)) {
      classes += character == '[' ? 1 : -1;
    } else if (classes == 0 && character == '(') {
      ++groups;
    } else if (classes == 0 && character == ')' && --groups == 0) {
      return at + 1 == source.size();
    }
  }
  return false;
}

int with_inline_options(int options, std::string_view letters) {
  for (const auto& [letter, option] : option_letters) {
    if (const std::size_t at = letters.rfind(letter); at != nowhere) {
      options = at < letters.find('-') ? options | option : options & ~option;
    }
  }
  return options;
}

}  // namespace

std::string for_oniguruma(Machine& machine, std::string_view source) {
  // This many bytes of the source follow its last `}`.
  const std::size_t after_braces = source.size() - (source.rfind('}') + 1);
  std::string out;

  while (!source.empty()) {
    std::size_t size = source.size() > 1 && source[0] == '\\' ? 2 : 1;
    const std::string_view ascii = size == 2 ? ascii_class(source[1]) : "";

    if (!ascii.empty()) {
      // In `[\w-.]` the dash is no range.
      out.append(ascii).append(source.substr(2).starts_with('-') ? "\\" : "");
    } else if (source.starts_with("\\u{") && source.size() > after_braces) {
      size = source.find('}') + 1;
      out += code_points(source.substr(3, size - 4));
    } else if (inline_options(source).find_first_of("adu") != nowhere) {
      machine.refuse("the options `(?a)`, `(?d)` and `(?u)` are not supported",
                     "use `[[:alpha:]]` or `\\p{L}` for letters of any script");
    } else {
      out += source.substr(0, size);
    }
    source.remove_prefix(size);
  }
  return out;
}

bool is_digit_blind(std::string_view source, int options) {
  if (may_have_comments(source, options)) {
    return false;
  }

  int classes = 0;
  for (std::size_t at = 0; at < source.size(); ++at) {
    const std::string_view rest = source.substr(at);

    if (rest.starts_with('\\')) {
      if (++at == source.size() || !is_blind_escape(source[at])) {
        return false;
      }
    } else if (classes > 0 && rest.starts_with("0-9") && source[at - 1] != '-') {
      at += 2;
    } else if (classes == 0 && interval_size(rest) > 0) {
      at += interval_size(rest) - 1;
    } else if (unicode::is_digit(rest[0]) || rest.starts_with("[]") || rest.starts_with("[^]")) {
      return false;
    } else if (rest[0] == '[') {
      ++classes;
    } else if (rest[0] == ']' && classes > 0) {
      --classes;
    }
  }
  return true;
}

std::string escape_for_regexp(std::string_view string) {
  constexpr std::string_view special = "[]{}()|-*.\\?+^$# \t\n\r\f\v";
  constexpr std::string_view spelled = "[]{}()|-*.\\?+^$# tnrfv";

  std::string out;
  for (const char character : string) {
    if (const std::size_t index = special.find(character); index != nowhere) {
      out += '\\';
      out += spelled[index];
    } else {
      out += character;
    }
  }
  return out;
}

std::string as_regexp_literal(std::string_view source, int options) {
  return "/" + between_slashes(source) + "/" + letters_of(options);
}

std::string as_regexp_group(std::string_view source, int options) {
  // Ruby does not wrap what is such a group already.
  const std::string_view letters = inline_options(source);
  if (source.starts_with("(?") && source.substr(2 + letters.size()).starts_with(':') &&
      is_one_group(source)) {
    options = with_inline_options(options, letters);
    source = source.substr(letters.size() + 3, source.size() - letters.size() - 4);
  }

  const std::string unset = letters_of(~options);
  return "(?" + letters_of(options) + (unset.empty() ? "" : "-" + unset) + ":" +
         between_slashes(source) + ")";
}

}  // namespace pwc::frontend::pbc::strings
