// A name can be any text, so it is made into an identifier that the target accepts.

#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pwc::backend {

// An identifier starts with a letter, and goes on with letters, digits, `_` and `punctuation`.
struct IdentifierStyle {
  // The length is in bytes, and at least 16.
  std::size_t max_length = 64;

  std::string_view punctuation = "-";

  // When this is set, letters and digits outside ASCII count too.
  bool takes_any_script = false;

  // The target or the back end uses these identifiers itself.
  std::vector<std::string> reserved;

  // A name that repeats is hashed with its number if this is set, and otherwise with a `'` for each
  // earlier use. Schedulers know deployed jobs by these hashes, so a target keeps to its way.
  bool numbers_repeats = false;
};

// Each name gets an identifier, and the names may repeat. No two identifiers are equal, even in
// ASCII letter case, so they can name files too.
//
// A name that fits the style is kept, less a final `_{date}`. Any other becomes what fits of it,
// and a hash of the whole: `a b` gives `a_b_` and eight hex digits. So an identifier depends on its
// own name alone, unless two names would give the same one: then the later in byte order is hashed.
std::map<std::string, std::string> make_identifiers(std::vector<std::string> names,
                                                    const IdentifierStyle& style);

// Here the identifiers come in the order of the names, and a name that repeats gets one of its own.
std::vector<std::string> distinct_identifiers(std::vector<std::string> names,
                                              const IdentifierStyle& style);

// This form is for a name that shares its scope with no other.
std::string make_identifier(const std::string& name, const IdentifierStyle& style);

}  // namespace pwc::backend
