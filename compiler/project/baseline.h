// A baseline lists the findings that a project knows of, so that a check shows only new ones.

#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/source/files.h"

namespace pwc::project {

// A finding is known by what it says and the text that it marks, and not by where that stands.
struct Identity {
  // The path is relative to the root. It is `.` for a finding about the whole project.
  std::string file;

  std::string rule;
  std::string fingerprint;

  auto operator<=>(const Identity&) const = default;
};

// An identity stands once for each finding that has it.
using Baseline = std::multiset<Identity>;

// The finding's secrets must have been hidden, since a fingerprint could give a short one away.
// That does not matter if it asks for a value.
Identity identify(const diagnostics::Diagnostic& finding, const std::filesystem::path& root,
                  const source::Files& files);

// A damaged baseline still starts like one.
bool starts_like_baseline(std::string_view bytes);

// The first fault is reported, and the entries around the faults are still read.
Baseline parse_baseline(const source::File& file, diagnostics::Diagnostics& out);

std::string format_baseline(const Baseline& baseline);

}  // namespace pwc::project
