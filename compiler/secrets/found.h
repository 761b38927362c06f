// The searches for secrets share their result types and a few helpers.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/masked_text.h"

namespace pwc::secrets {

// In a searched text, this byte stands for what is not known yet, such as the run's date.
inline constexpr char unknown_byte = ir::MaskedText::mask;

inline constexpr std::string_view blank_bytes = " \t\r\n";

// The escaping says how a file has to spell a value at the place of a secret.
enum class Escaping : std::uint8_t {
  None,
  Properties,
  Xml,

  // The value is between the double quotes of JSON, YAML or TOML.
  Backslashes,

  // A value in YAML is between single quotes, or had no quotes.
  DoubledApostrophes,
  NewQuotes,

  // A value for a shell is outside quotes, between double ones, or between single ones.
  ShellWord,
  ShellQuotes,
  ShellApostrophes
};

struct Found {
  // The name is that of the secret's property, option or parameter: `db_password`, `password`.
  std::string name;

  // The value is a part of the text that was searched, so it tells the place too.
  std::string_view value;

  // SQL and scripts are never rewritten, so such a secret can only be pointed out.
  bool is_in_script = false;

  // No program reads it, so it is blanked and needs no variable.
  bool is_in_comment = false;

  // Its file cannot be rewritten, since it is not sure where the value ends or how it is spelt.
  bool is_unsure = false;

  Escaping escaping = Escaping::None;
};

// Finds are in the order of the text, and no two overlap.
using Finds = std::vector<Found>;

inline void append(Finds& all, const Finds& more) {
  all.insert(all.end(), more.begin(), more.end());
}

inline bool lies_in(const Found& found, std::string_view text) {
  const std::less<> is_before;
  return !is_before(found.value.data(), text.data()) &&
         is_before(found.value.data(), text.data() + text.size());
}

inline bool is_among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// An empty result still points into the text.
inline std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blank_bytes), text.size()));
  return text.substr(0, text.find_last_not_of(blank_bytes) + 1);
}

// The finds must be of one text. They are sorted, and each that overlaps an earlier one is dropped.
inline Finds in_order(Finds finds) {
  std::ranges::stable_sort(finds, {}, [](const Found& found) { return found.value.data(); });

  Finds apart;
  for (const Found& found : finds) {
    if (apart.empty() || apart.back().value.end() <= found.value.begin()) {
      apart.push_back(found);
    }
  }
  return apart;
}

inline std::string_view without_quotes(std::string_view text) {
  const bool is_quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace pwc::secrets
