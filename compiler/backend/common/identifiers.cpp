#include "compiler/backend/common/identifiers.h"

#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <utf8proc.h>
#include <xxhash.h>

namespace pwc::backend {
namespace {

// `_` and eight hex digits.
constexpr std::size_t hash_length = 9;

std::string_view without_date(std::string_view name) {
  constexpr std::string_view date = "_{date}";
  return name.ends_with(date) ? name.substr(0, name.size() - date.size()) : name;
}

struct Character {
  std::string_view bytes;
  bool is_letter = false;
  bool fits = false;
};

Character first_character(std::string_view text, const IdentifierStyle& style) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  if (size < 0) {
    return {text.substr(0, 1)};
  }

  const std::string_view bytes = text.substr(0, size);
  if (size > 1 && !style.takes_any_script) {
    return {bytes};
  }

  const utf8proc_category_t category = utf8proc_category(code);
  const bool is_letter = UTF8PROC_CATEGORY_LU <= category && category <= UTF8PROC_CATEGORY_LO;
  const bool is_punctuation = code == '_' || style.punctuation.find(bytes) != std::string::npos;
  return {bytes, is_letter, is_letter || is_punctuation || category == UTF8PROC_CATEGORY_ND};
}

// What fits of a name in so many bytes, with one `_` for each stretch that does not.
std::string fitting_part(std::string_view name, const IdentifierStyle& style, std::size_t room) {
  const bool starts_well = !name.empty() && first_character(name, style).is_letter;
  std::string part = starts_well ? "" : "job_";

  while (!name.empty()) {
    const Character next = first_character(name, style);
    name.remove_prefix(next.bytes.size());

    const std::string_view stand_in = part.ends_with('_') ? "" : "_";
    const std::string_view bytes = next.fits ? next.bytes : stand_in;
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

std::string make_identifier(const std::string& name, const IdentifierStyle& style) {
  return make_identifiers({name}, style).at(name);
}

}  // namespace pwc::backend
