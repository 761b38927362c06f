// pwc.toml names runs and products by patterns, in which `*` stands for any text.

#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pwc::plan {

bool matches_pattern(std::string_view pattern, std::string_view name);

// A project may have a pattern for each of thousands of jobs. So a name is tried only against
// those whose text before the first `*` it starts with.
class Patterns {
 public:
  Patterns() = default;
  explicit Patterns(std::vector<std::string> patterns);

  Patterns(std::initializer_list<std::string> patterns) : Patterns(std::vector(patterns)) {}

  // The patterns stay in the order in which they were given.
  auto begin() const { return patterns_.begin(); }

  auto end() const { return patterns_.end(); }

  std::size_t size() const { return patterns_.size(); }

  bool empty() const { return patterns_.empty(); }

  const std::string& operator[](std::size_t position) const { return patterns_[position]; }

  // The result is a position. Of several that are as long, the first counts.
  std::optional<std::size_t> longest_match(std::string_view name) const;

  // No other pattern can match a name that has this prefix. The positions are in no order.
  std::vector<std::size_t> candidates(std::string_view prefix) const;

 private:
  static constexpr std::size_t none = -1;

  struct Start {
    std::size_t pattern = 0;
    std::size_t length = 0;

    // This is the position of the nearest earlier start that this one begins with.
    std::size_t enclosing = none;
  };

  std::string_view text_of(const Start& start) const;
  std::size_t first_after(std::string_view name) const;
  std::size_t longest_start_of(std::string_view name) const;

  std::vector<std::string> patterns_;

  // The starts are in the order of their texts.
  std::vector<Start> starts_;
};

}  // namespace pwc::plan
