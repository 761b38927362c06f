#include "compiler/backend/common/identifiers.h"

#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <utf8proc.h>
#include <xxhash.h>

#include "runtime/support/utf8.h"

namespace pwc::backend {
namespace {

// A hash is written as `_` and eight hex digits.
constexpr std::size_t hash_length = 9;

std::string_view without_date(std::string_view name) {
  constexpr std::string_view date = "_{date}";
  return name.ends_with(date) ? name.substr(0, name.size() - date.size()) : name;
}

bool is_letter(std::int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return UTF8PROC_CATEGORY_LU <= category && category <= UTF8PROC_CATEGORY_LO;
}

bool fits(const support::Character& character, const IdentifierStyle& style) {
  if (!character.code || (character.bytes.size() > 1 && !style.takes_any_script)) {
    return false;
  }
  return is_letter(*character.code) || utf8proc_category(*character.code) == UTF8PROC_CATEGORY_ND ||
         character.code == '_' || style.punctuation.find(character.bytes) != std::string::npos;
}

bool starts_well(std::string_view name, const IdentifierStyle& style) {
  const support::Character first =
      name.empty() ? support::Character() : support::take_character(name);
  return first.code && is_letter(*first.code) && fits(first, style);
}

// The part is what fits of a name in `room` bytes, with one `_` for each stretch that does not.
std::string fitting_part(std::string_view name, const IdentifierStyle& style, std::size_t room) {
  std::string part = starts_well(name, style) ? "" : "job_";

  while (!name.empty()) {
    const support::Character next = support::take_character(name);
    const std::string_view stand_in = part.ends_with('_') ? "" : "_";
    const std::string_view bytes = fits(next, style) ? next.bytes : stand_in;
    if (part.size() + bytes.size() > room) {
      break;
    }
    part += bytes;
  }
  return part;
}

std::string with_hash(const std::string& name, const IdentifierStyle& style, XXH32_hash_t seed) {
  std::string part = fitting_part(without_date(name), style, style.max_length - hash_length);
  part.erase(part.find_last_not_of('_') + 1);
  return fmt::format("{}_{:08x}", part, XXH32(name.data(), name.size(), seed));
}

}  // namespace

std::map<std::string, std::string> make_identifiers(std::vector<std::string> names,
                                                    const IdentifierStyle& style) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());

  std::set<std::string> taken;
  const auto claim = [&](const std::string& identifier) {
    return taken.insert(absl::AsciiStrToLower(identifier)).second;
  };
  std::ranges::for_each(style.reserved, claim);

  std::map<std::string, std::string> identifiers;
  for (const std::string& name : names) {
    const std::string plain(without_date(name));
    if (plain == fitting_part(plain, style, style.max_length) && claim(plain)) {
      identifiers[name] = plain;
    }
  }

  for (const std::string& name : names) {
    for (XXH32_hash_t seed = 0; !identifiers.contains(name); ++seed) {
      if (std::string hashed = with_hash(name, style, seed); claim(hashed)) {
        identifiers[name] = std::move(hashed);
      }
    }
  }
  return identifiers;
}

std::vector<std::string> distinct_identifiers(std::vector<std::string> names,
                                              const IdentifierStyle& style) {
  std::map<std::string, int> uses;
  for (std::string& name : names) {
    for (int use = ++uses[name]; use > 1; use = ++uses[name]) {
      name += style.numbers_repeats ? fmt::format("{}{}", '\0', use) : "'";
    }
  }

  const std::map<std::string, std::string> identifiers = make_identifiers(names, style);
  for (std::string& name : names) {
    name = identifiers.at(name);
  }
  return names;
}

std::string make_identifier(const std::string& name, const IdentifierStyle& style) {
  return make_identifiers({name}, style).at(name);
}

}  // namespace pwc::backend
