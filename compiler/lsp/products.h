// These functions lead from a need to its producers and back, by the matcher that the checks use.
// Jobs and entries are those of the analysis's flow.

#pragma once

#include <compare>
#include <cstdint>
#include <set>
#include <vector>

#include "compiler/lsp/analysis.h"

namespace pwc::lsp {

// This is one entry of a job's needs or products.
struct JobEntry {
  plan::JobId job{};
  bool is_need = false;
  std::uint32_t index = 0;

  auto operator<=>(const JobEntry&) const = default;
};

using JobEntries = std::set<JobEntry>;

std::vector<JobEntry> entries_of(const plan::Plan& plan, plan::JobId job);

const plan::Entry& written_entry(const plan::Plan& plan, JobEntry entry);

// An action's entry has the place of its whole `<data-in>` or `<data-out>`.
source::Location place_of(Analysis& analysis, JobEntry entry);

// The entries are those that are written at the cursor, or else in the list around it.
JobEntries entries_at(Analysis& analysis, source::Location cursor);

// The result has the producers of the needs among the entries, and the consumers of the products.
JobEntries counterparts_of(Analysis& analysis, const JobEntries& entries);

}  // namespace pwc::lsp
