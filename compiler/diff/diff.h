// What differs between two plans, over all dates.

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
  // What it is about: "command", "requires".
  std::string field;

  std::vector<std::string> removed;
  std::vector<std::string> added;

  // When it applies, or the run that the lines are an example of. Empty for always.
  std::string when;

  auto operator<=>(const Change&) const = default;
};

struct NamedJob {
  std::string name;

  // `file:line`.
  std::string place;
};

// Jobs that changed in the same way.
struct JobChange {
  enum class Kind : std::uint8_t { Added, Removed, Changed };

  Kind kind = Kind::Changed;
  std::vector<NamedJob> jobs;
  std::vector<Change> changes;

  // The other jobs that wait for these, directly or not. Not counted in a very long report.
  std::optional<std::size_t> downstream;
};

struct Difference {
  std::vector<Change> settings;
  std::vector<JobChange> jobs;

  // The jobs that did not change, but wait for one that did.
  std::size_t downstream = 0;
};

// Jobs are paired by name. Sources that are written differently but mean the same do not differ.
Difference compare(const plan::Plan& before, const plan::Plan& after);

// For a reviewer to read. Lines start with `-` and `+`, so that tools colour them as a diff.
std::string to_text(const Difference& difference);

}  // namespace pwc::diff
