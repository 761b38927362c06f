// What the searches for secrets give, and the little that they share.

#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pwc::secrets {

// Stands in a searched text for what is not known yet, such as the run's date.
inline constexpr char unknown_byte = '\0';

inline constexpr std::string_view blank_bytes = " \t\r\n";

struct Found {
  // Its property, option or parameter: `db_password`, `password`.
  std::string name;

  // A part of the text that was searched, so it tells the place too.
  std::string_view value;

  // SQL and scripts are never rewritten, so such a secret can only be pointed out.
  bool is_in_script = false;
};

// In the order of the text. No two overlap.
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

inline std::string_view without_quotes(std::string_view text) {
  const bool is_quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace pwc::secrets
