// Two plans are compared over all dates.

#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::diff {

struct Change {
  // The field says what the change is about: "command", "requires".
  std::string field;

  std::vector<std::string> removed;
  std::vector<std::string> added;

  // The text says when the change applies, or which run the lines are an example of. It is empty
  // for a change that always applies.
  std::string when;

  auto operator<=>(const Change&) const = default;
};

struct NamedJob {
  std::string name;

  // The place is written as `file:line`.
  std::string place;
};

// Jobs that changed in the same way are reported together.
struct JobChange {
  enum class Kind : std::uint8_t { Added, Removed, Changed };

  Kind kind = Kind::Changed;
  std::vector<NamedJob> jobs;
  std::vector<Change> changes;

  // This many other jobs wait for these, directly or not. A very long report does not count them.
  std::optional<std::size_t> downstream;
};

struct Difference {
  std::vector<Change> settings;
  std::vector<JobChange> jobs;

  // This many jobs did not change, but wait for one that did.
  std::size_t downstream = 0;
};

// Jobs are paired by name. Sources that are written differently but mean the same do not differ.
Difference compare(const plan::Plan& before, const plan::Plan& after);

// The text is for a reviewer. Lines start with `-` and `+`, so that tools colour them as a diff.
std::string to_text(const Difference& difference);

}  // namespace pwc::diff
