// pwc.toml sets these for the runs of a project, mostly by patterns of their ids. In a pattern, `*`
// stands for any text.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/expression.h"

namespace pwc::plan {

struct PatternDuration {
  std::string pattern;

  // 0 takes back what a shorter pattern has set.
  std::int64_t seconds = 0;
};

// The longest pattern that matches a run's id gives the seconds. The result is empty if none does.
std::optional<std::int64_t> duration_for(std::span<const PatternDuration> durations,
                                         std::string_view id);

// At most `size` of the runs that match run at once. A run may be in several pools.
struct Pool {
  std::string name;
  std::int64_t size = 1;
  std::vector<std::string> patterns;

  bool holds(std::string_view id) const;
};

// Each alert goes to all of these that are set.
struct AlertSettings {
  // The words are a program and its arguments.
  std::vector<std::string> command;

  std::vector<std::string> mail;

  // The URL depends on no date, but may hold a secret that the runtime fills in.
  std::optional<TextId> webhook;

  bool is_empty() const { return command.empty() && mail.empty() && !webhook; }
};

}  // namespace pwc::plan
