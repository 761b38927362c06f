// With these an operator sets the states of runs. Each changes all of its runs or none, and refuses
// a run that a live runtime is running.

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/effect.h"
#include "runtime/operations/run_selection.h"
#include "runtime/workflow/outputs.h"

namespace pwc::operations {

// A selected run is left alone for one of these reasons.
enum class Omission : std::uint8_t {
  // It is suspended, skipped or discarded, or its source says `skip`.
  SetAside,

  Orphan,
  NothingToResume,
  HasRunSinceDeploy,
  CommandsUnknown,
  HasThatState
};

struct Repair {
  // The runs are as they were. Those that were selected come before those that follow from them.
  std::vector<store::Record> runs;
  std::size_t selected = 0;

  std::map<Omission, std::size_t> omitted;

  // A dry run counts the runs for which the change would be refused.
  std::size_t running = 0;

  // So many of the runs that a rerun sets back are of paused jobs.
  std::size_t paused = 0;

  // The plan that a rerun was to compare with is still deployed.
  bool is_old_plan_deployed = false;

  Digest digest{};
};

struct RerunRequest {
  // A run that is set aside is rerun only if the selection names it, or its state.
  RunSelection runs;

  // Unless this is empty, only runs whose commands were others in this plan are rerun, and with
  // them all that depends on them within the selection's dates.
  std::filesystem::path old_plan;

  // This does the same with no old plan, by what the runs' last attempts have recorded.
  bool only_outdated = false;

  // All that depends on the runs is set back too, on any date.
  bool downstream = false;

  // The selected runs go on from the failed steps of their workflows.
  bool resumes = false;

  workflow::Cleanup cleanup = workflow::Cleanup::Flags;
  bool is_dry_run = false;
  std::optional<Digest> shown;

  bool compares_commands() const { return only_outdated || !old_plan.empty(); }
};

// A rerun removes this output, unless the output says why it stays.
struct RunOutput {
  std::string run;
  workflow::OldOutput output;
};

// This sets runs back to waiting. In a dry run, after one, and where data is at stake, it visits
// their outputs before it changes anything.
Repair rerun(const Context& context, const RerunRequest& request, const Visit<RunOutput>& visit);

struct MarkRequest {
  RunSelection runs;

  // Running is refused, since only a runtime can give it.
  store::State state = store::State::Waiting;

  bool is_dry_run = false;
  std::optional<Digest> shown;
};

Repair mark(const Context& context, const MarkRequest& request);

struct Deletion {
  std::string id;
  bool has_existed = false;

  // One of these may have been meant by an id that did not exist.
  std::vector<std::string> similar;
};

std::vector<Deletion> delete_runs(const Context& context, std::span<const RunName> names);

struct DeleteRequest {
  RunSelection runs;
  bool is_dry_run = false;
  std::optional<Digest> shown;
};

Repair delete_selected(const Context& context, const DeleteRequest& request);

}  // namespace pwc::operations
