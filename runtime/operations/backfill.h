// A backfill registers runs of jobs as the store defines them. Unlike the registration of a plan
// file it deploys nothing, and it is one transaction however many runs it has.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/effect.h"
#include "runtime/operations/selection.h"

namespace pwc::operations {

struct BackfillRequest {
  // It names no plan file.
  Selection selection;

  // This is as for `chosen_projects`.
  std::string project;

  scheduler::RegistrationOptions options;

  bool is_dry_run = false;
  std::optional<Digest> shown;
};

struct Backfill {
  // These are the runs that change, as they were. One that is new has no row. Those that were
  // selected come first, and the rest depend on them.
  std::vector<store::Record> runs;
  std::size_t selected = 0;

  // Each of the runs has this state afterwards.
  std::vector<store::State> states;

  // It has only the counts.
  scheduler::Registration registration;

  // So many of the runs are of paused jobs.
  std::size_t paused = 0;

  // The plans of the selected runs' projects were deployed from these files.
  std::vector<std::string> plan_paths;

  Digest digest{};
};

Backfill backfill(const Context& context, const BackfillRequest& request);

}  // namespace pwc::operations
