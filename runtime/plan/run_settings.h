// pwc.toml sets these for the runs of a project, mostly by patterns of their ids.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/expression.h"
#include "runtime/plan/patterns.h"

namespace pwc::plan {

struct PatternDuration {
  std::string pattern;

  // 0 takes back what a shorter pattern has set.
  std::int64_t seconds = 0;
};

// This is a table such as `[deadlines]`.
class PatternDurations {
 public:
  PatternDurations() = default;
  explicit PatternDurations(std::vector<PatternDuration> durations);

  PatternDurations(std::initializer_list<PatternDuration> durations)
      : PatternDurations(std::vector(durations)) {}

  auto begin() const { return durations_.begin(); }

  auto end() const { return durations_.end(); }

  std::size_t size() const { return durations_.size(); }

  bool empty() const { return durations_.empty(); }

  const PatternDuration& operator[](std::size_t position) const { return durations_[position]; }

  const Patterns& patterns() const { return patterns_; }

 private:
  std::vector<PatternDuration> durations_;
  Patterns patterns_;
};

// The longest pattern that matches a run's id gives the seconds. The result is empty if none does.
std::optional<std::int64_t> duration_for(const PatternDurations& durations, std::string_view id);

// At most `size` of the runs that match run at once. A run may be in several pools.
struct Pool {
  std::string name;
  std::int64_t size = 1;
  Patterns patterns;

  bool holds(std::string_view id) const { return patterns.longest_match(id).has_value(); }
};

// Each alert goes to all of these that are set. No text here depends on a date, but any may hold a
// secret that the runtime fills in.
struct AlertSettings {
  // The words are a program and its arguments.
  std::vector<TextId> command;

  std::vector<std::string> mail;
  std::optional<TextId> webhook;

  bool is_empty() const { return command.empty() && mail.empty() && !webhook; }
};

}  // namespace pwc::plan
