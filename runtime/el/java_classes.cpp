#include "runtime/el/java_classes.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>

namespace pwc::el {
namespace {

struct NamedClass {
  std::string_view name;
  std::string_view members;

  // The class has these members where case is ignored, if they differ.
  std::string_view in_any_case;
};

constexpr std::string_view cased = R"(\p{Lowercase}\p{Uppercase}\p{Lt})";
constexpr std::string_view cased_letters = R"(\p{Ll}\p{Lu}\p{Lt})";

constexpr auto ascii_classes = std::to_array<NamedClass>({
    {"ASCII", R"(\x00-\x7f)"},
    {"Alnum", "0-9A-Za-z"},
    {"Alpha", "A-Za-z"},
    {"Blank", R"(\x20\t)"},
    {"Cntrl", R"(\x00-\x1f\x7f)"},
    {"Digit", "0-9"},
    {"Graph", R"(\x21-\x7e)"},
    {"Lower", "a-z", "A-Za-z"},
    {"Print", R"(\x20-\x7e)"},
    {"Punct", R"(\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e)"},
    {"Space", R"(\x20\t-\r)"},
    {"Upper", "A-Z", "A-Za-z"},
    {"XDigit", "0-9A-Fa-f"},
});

constexpr auto unicode_classes = std::to_array<NamedClass>({
    {"LC", cased_letters},
    {"LD", R"(\p{L}\p{Nd})"},
    {"Ll", R"(\p{Ll})", cased_letters},
    {"Lt", R"(\p{Lt})", cased_letters},
    {"Lu", R"(\p{Lu})", cased_letters},
    {"IsAlphabetic", R"(\p{Alphabetic})"},
    {"IsControl", R"(\p{Cc})"},
    {"IsDigit", R"(\p{Nd})"},
    {"IsIdeographic", R"(\p{Ideographic})"},
    {"IsLetter", R"(\p{L})"},
    {"IsLowercase", R"(\p{Lowercase})", cased},
    {"IsPunctuation", R"(\p{P})"},
    {"IsUppercase", R"(\p{Uppercase})", cased},
    {"IsWhite_Space", R"(\p{White_Space})"},
    {"javaAlphabetic", R"(\p{Alphabetic})"},
    {"javaDigit", R"(\p{Nd})"},
    {"javaISOControl", R"(\p{Cc})"},
    {"javaIdeographic", R"(\p{Ideographic})"},
    {"javaLetter", R"(\p{L})"},
    {"javaLetterOrDigit", R"(\p{L}\p{Nd})"},
    {"javaLowerCase", R"(\p{Lowercase})", cased},
    {"javaSpaceChar", R"(\p{Z})"},
    {"javaTitleCase", R"(\p{Lt})", cased},
    {"javaUpperCase", R"(\p{Uppercase})", cased},
    {"javaWhitespace",
     R"(\t-\r\x1c-\x20\x{1680}\x{2000}-\x{2006}\x{2008}-\x{200a}\x{2028}\x{2029}\x{205f}\x{3000})"},
});

constexpr std::string_view categories =
    " C Cc Cf Cn Co L Lm Lo M Mc Me Mn N Nd Nl No P Pc Pd Pe Pf Pi Po Ps S Sc Sk Sm So Z Zl Zp Zs ";

template <std::size_t Size>
std::optional<std::string> members_of(const std::array<NamedClass, Size>& classes,
                                      std::string_view name, bool ignores_case) {
  const auto* found = std::ranges::find(classes, name, &NamedClass::name);
  if (found == classes.end()) {
    return std::nullopt;
  }
  return std::string(ignores_case && !found->in_any_case.empty() ? found->in_any_case
                                                                 : found->members);
}

std::optional<std::string> category(std::string_view name, bool ignores_case) {
  if (name.size() > 2) {
    return std::nullopt;
  }
  if (categories.find(" " + std::string(name) + " ") != std::string_view::npos) {
    return "\\p{" + std::string(name) + "}";
  }
  return members_of(unicode_classes, name, ignores_case);
}

// PCRE2 would also take the name of a property here, but for `sc:`.
std::optional<std::string> script(std::string_view name) {
  const auto is_plain = [](char byte) { return absl::ascii_isalpha(byte) || byte == '_'; };
  if (name.size() < 3 || !std::ranges::all_of(name, is_plain)) {
    return std::nullopt;
  }
  return "\\p{sc:" + std::string(name) + "}";
}

}  // namespace

std::optional<std::string> java_class(std::string_view name, bool ignores_case) {
  if (const std::size_t sign = name.find('='); sign != std::string_view::npos) {
    const std::string_view key = name.substr(0, sign);
    const std::string_view value = name.substr(sign + 1);

    if (key == "gc" || key == "general_category") {
      return category(value, ignores_case);
    }
    return key == "sc" || key == "script" ? script(value) : std::nullopt;
  }

  std::optional<std::string> members = members_of(ascii_classes, name, ignores_case);
  if (!members) {
    members = members_of(unicode_classes, name, ignores_case);
  }
  if (members) {
    return members;
  }

  if (!name.starts_with("Is")) {
    return category(name, ignores_case);
  }
  members = category(name.substr(2), ignores_case);
  return members ? members : script(name.substr(2));
}

std::optional<std::string> java_shorthand(char letter) {
  switch (letter) {
    case 'd':
      return "0-9";
    case 'h':
      return R"(\h)";
    case 's':
      return R"(\x20\t-\r)";
    case 'v':
      return R"(\v)";
    case 'w':
      return "0-9A-Z_a-z";
    default:
      return std::nullopt;
  }
}

}  // namespace pwc::el
