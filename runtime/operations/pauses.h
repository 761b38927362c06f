// No run of a paused job starts. Those that are running go on.

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/effect.h"

namespace pwc::operations {

// A pause that has come with a job from its earlier name has no actor.
struct Pause {
  store::Actor actor;
  store::Time since;
};

// The keys are the names of jobs.
using Pauses = std::map<std::string, Pause>;

// This gives the paused jobs that are in a project, within a transaction.
Pauses read_pauses(store::Store& store);

// Such a record says that jobs were paused, or resumed.
bool is_about_pause(const store::AuditRecord& record);

// This gives "paused by alice on batch1 since 2027-01-05T03:12:00Z".
std::string describe(const Pause& pause);

struct PauseRequest {
  // The jobs are those whose names hold a match. It is an error if there is none.
  std::string pattern;

  // Otherwise the jobs are resumed.
  bool pauses = true;

  bool is_dry_run = false;
  std::optional<Digest> shown;

  // These names may take the place of the pattern. Each has to be a job's.
  std::vector<std::string> jobs;
};

struct PauseResult {
  // These are names of jobs. The second were paused already, or else were not paused.
  std::vector<std::string> changed;
  std::vector<std::string> unchanged;

  // These count the runs of the changed jobs.
  std::size_t running = 0;
  std::size_t waiting = 0;

  Digest digest{};
};

PauseResult set_paused(const Context& context, const PauseRequest& request);

}  // namespace pwc::operations
