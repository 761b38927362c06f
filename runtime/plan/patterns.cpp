#include "runtime/plan/patterns.h"

#include <algorithm>
#include <utility>

namespace pwc::plan {

bool matches_pattern(std::string_view pattern, std::string_view name) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) {
    return pattern == name;
  }
  if (!name.starts_with(pattern.substr(0, star))) {
    return false;
  }

  name.remove_prefix(star);
  pattern.remove_prefix(star + 1);

  // Taking each part at its first place leaves the most for the parts after it.
  for (std::size_t end = pattern.find('*'); end != std::string_view::npos;
       end = pattern.find('*')) {
    const std::size_t place = name.find(pattern.substr(0, end));
    if (place == std::string_view::npos) {
      return false;
    }
    name.remove_prefix(place + end);
    pattern.remove_prefix(end + 1);
  }
  return name.ends_with(pattern);
}

Patterns::Patterns(std::vector<std::string> patterns) : patterns_(std::move(patterns)) {
  starts_.reserve(patterns_.size());
  for (const std::string& pattern : patterns_) {
    starts_.push_back({starts_.size(), std::min(pattern.find('*'), pattern.size())});
  }
  std::ranges::sort(starts_, {}, [&](const Start& start) { return text_of(start); });

  for (std::size_t index = 1; index < starts_.size(); ++index) {
    std::size_t earlier = index - 1;
    while (earlier != none && !text_of(starts_[index]).starts_with(text_of(starts_[earlier]))) {
      earlier = starts_[earlier].enclosing;
    }
    starts_[index].enclosing = earlier;
  }
}

std::optional<std::size_t> Patterns::longest_match(std::string_view name) const {
  std::optional<std::size_t> best;

  for (std::size_t at = longest_start_of(name); at != none; at = starts_[at].enclosing) {
    const std::size_t position = starts_[at].pattern;
    const std::string& pattern = patterns_[position];
    const bool is_better = !best || pattern.size() > patterns_[*best].size() ||
                           (pattern.size() == patterns_[*best].size() && position < *best);

    if (is_better && matches_pattern(pattern, name)) {
      best = position;
    }
  }
  return best;
}

std::vector<std::size_t> Patterns::candidates(std::string_view prefix) const {
  std::vector<std::size_t> positions;

  for (std::size_t at = longest_start_of(prefix); at != none; at = starts_[at].enclosing) {
    positions.push_back(starts_[at].pattern);
  }
  for (std::size_t at = first_after(prefix);
       at < starts_.size() && text_of(starts_[at]).starts_with(prefix); ++at) {
    positions.push_back(starts_[at].pattern);
  }
  return positions;
}

std::string_view Patterns::text_of(const Start& start) const {
  return {patterns_[start.pattern].data(), start.length};
}

std::size_t Patterns::first_after(std::string_view name) const {
  const auto text = [&](const Start& start) { return text_of(start); };
  return std::ranges::upper_bound(starts_, name, {}, text) - starts_.begin();
}

// Every start of the name is also one of the last text that does not sort after the name.
std::size_t Patterns::longest_start_of(std::string_view name) const {
  const std::size_t after = first_after(name);

  std::size_t at = after == 0 ? none : after - 1;
  while (at != none && !name.starts_with(text_of(starts_[at]))) {
    at = starts_[at].enclosing;
  }
  return at;
}

}  // namespace pwc::plan
