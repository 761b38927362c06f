#include "compiler/diagnostics/near_match.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <numeric>

namespace pwc::diagnostics {
namespace {

constexpr std::size_t max_slips = 4;

// Longer texts are no words, and would take quadratic time.
constexpr std::size_t max_word_length = 500;

bool same_letter(char left, char right) {
  return std::tolower(static_cast<unsigned char>(left)) ==
         std::tolower(static_cast<unsigned char>(right));
}

// Insertions, deletions, changes and swaps of neighbours. Case is free.
std::size_t slips_between(std::string_view left, std::string_view right) {
  std::vector<std::size_t> two_back(right.size() + 1);
  std::vector<std::size_t> previous(right.size() + 1);
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);

  for (std::size_t i = 1; i <= left.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      const std::size_t change = same_letter(left[i - 1], right[j - 1]) ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});

      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        row[j] = std::min(row[j], two_back[j - 2] + 1);
      }
    }
    two_back.swap(previous);
    previous.swap(row);
  }
  return previous.back();
}

}  // namespace

std::optional<std::string> near_match(std::string_view word,
                                      const std::vector<std::string>& candidates) {
  if (word.size() > max_word_length) {
    return std::nullopt;
  }

  std::size_t to_beat = std::clamp<std::size_t>(word.size() / 3, 1, max_slips) + 1;
  std::optional<std::string> best;

  for (const std::string& candidate : candidates) {
    const auto length_gap = std::abs(std::ssize(word) - std::ssize(candidate));
    if (candidate == word || static_cast<std::size_t>(length_gap) >= to_beat) {
      continue;
    }

    if (const std::size_t slips = slips_between(word, candidate); slips < to_beat) {
      to_beat = slips;
      best = candidate;
    }
  }
  return best;
}

}  // namespace pwc::diagnostics
