#include "runtime/support/near_match.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include <absl/strings/ascii.h>

namespace pwc::support {
namespace {

constexpr std::size_t max_slips = 4;

// Longer texts are no words, and would take quadratic time.
constexpr std::size_t max_word_length = 500;

// The distance counts insertions, deletions, changes and swaps of neighbours. Case is free.
class EditDistance {
 public:
  explicit EditDistance(std::string_view word)
      : word_(word), two_back_(word.size() + 1), previous_(two_back_), row_(two_back_) {}

  // Any count from `limit` up may come out as `limit`.
  std::size_t count(std::string_view other, std::size_t limit) {
    std::iota(previous_.begin(), previous_.end(), 0);

    for (std::size_t length = 1; length <= other.size(); ++length) {
      fill_row(other.substr(0, length));
      if (std::ranges::min(row_) >= limit) {
        return limit;
      }
      two_back_.swap(previous_);
      previous_.swap(row_);
    }
    return previous_.back();
  }

 private:
  // The row counts the slips between `start` and each start of the word.
  void fill_row(std::string_view start) {
    const char last = start.back();
    row_[0] = start.size();

    for (std::size_t index = 1; index <= word_.size(); ++index) {
      const char letter = word_[index - 1];
      const std::size_t change = absl::ascii_tolower(last) == absl::ascii_tolower(letter) ? 0 : 1;
      row_[index] =
          std::min({previous_[index] + 1, row_[index - 1] + 1, previous_[index - 1] + change});

      if (start.size() > 1 && index > 1 && last == word_[index - 2] &&
          start[start.size() - 2] == letter) {
        row_[index] = std::min(row_[index], two_back_[index - 2] + 1);
      }
    }
  }

  std::string_view word_;
  std::vector<std::size_t> two_back_;
  std::vector<std::size_t> previous_;
  std::vector<std::size_t> row_;
};

}  // namespace

std::optional<std::string> near_match(std::string_view word,
                                      const std::vector<std::string>& candidates) {
  if (word.size() > max_word_length) {
    return std::nullopt;
  }

  std::size_t to_beat = std::clamp<std::size_t>(word.size() / 3, 1, max_slips) + 1;
  std::optional<std::string> best;
  EditDistance counter(word);

  for (const std::string& candidate : candidates) {
    const auto length_gap = std::abs(std::ssize(word) - std::ssize(candidate));
    if (candidate == word || static_cast<std::size_t>(length_gap) >= to_beat) {
      continue;
    }

    if (const std::size_t slips = counter.count(candidate, to_beat); slips < to_beat) {
      to_beat = slips;
      best = candidate;
    }
  }
  return best;
}

}  // namespace pwc::support
