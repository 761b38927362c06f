// A plan holds job templates, not runs. It names no date, and gives the runs of any.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/plan/action.h"
#include "runtime/plan/batch.h"
#include "runtime/plan/expression.h"
#include "runtime/plan/run_settings.h"
#include "runtime/plan/schedule.h"

namespace pwc::plan {

enum class JobId : std::uint32_t {};

// A flag is an empty string when the folder itself is the sign that the data is there. A PBC
// product has no value here, since it is the folder under any flag.
using DoneFlag = std::optional<std::string>;

// An entry of a job's needs or products takes this form to be compared with the others.
struct ProductEntry {
  Entry name;
  DoneFlag done_flag;

  bool operator==(const ProductEntry&) const = default;
};

// The coordinators of a plan tell this much about the paths of all its jobs.
struct ProductNaming {
  // Jobs that name no name node use this one. It is empty unless the others agree on one.
  std::string name_node;

  std::vector<std::string> done_flags;
};

struct Job {
  // The job is called this on every date, and in every later plan: `sh_report_{date}`, or a
  // coordinator's name. A job that differs from day to day is several templates of one name.
  StringId name{};

  TextId id{};
  ScheduleId schedule{};

  // Products are named here as they are written. An action's are the URIs of its events, but for
  // inputs that it can start without.
  List needs;
  List products;

  // A job that has paths in those lists has them here too, as they are compared. No file holds
  // these.
  std::vector<ProductEntry> compared_needs;
  std::vector<ProductEntry> compared_products;

  std::variant<Batch, Action> work;

  // The path is relative to the project's root.
  StringId file{};
  std::uint32_t line = 0;

  bool operator==(const Job&) const = default;
};

// A mount names the local folder that holds the data under a URI prefix.
struct Mount {
  std::string prefix;
  std::string folder;
};

// The words are a program and its first arguments, passed as a list and never through a shell.
struct NamedCommand {
  std::string name;
  std::vector<std::string> words;
};

struct Plan {
  // The format is that of the file that was read, and 0 for a plan that has just been compiled.
  std::uint32_t format = 0;

  // A store knows its project by this name. It is empty unless pwc.toml gives one.
  std::string project;

  // PBC's `$home` stands for this folder. It is empty unless a job uses it.
  std::string home;

  time::Zone zone;

  // PBC jobs are compiled for these dates. Coordinators are not bound by them.
  time::DateRange dates;

  // A daily PBC run is due this many seconds after its target time.
  std::int64_t lag = time::seconds_per_day;

  std::vector<Mount> mounts;

  // These products are made outside the project. Each is a pattern in which `*` stands for any
  // text.
  std::vector<std::string> external_products;

  // These are made outside too, but their consumers wait until somebody provides them.
  std::vector<std::string> awaited_products;

  // Each command stands for an outside program, such as `sendmail`, and goes by its usual name.
  std::vector<NamedCommand> programs;

  // Each probe looks for data, and is named for its URI scheme.
  std::vector<NamedCommand> probes;

  // A run may take only so long.
  PatternDurations time_limits;

  // So long after it is due, a run must have succeeded, and one that still waits gives up.
  PatternDurations deadlines;
  PatternDurations wait_limits;

  std::vector<Pool> pools;
  AlertSettings alerts;

  Expressions expressions;
  support::Store<ScheduleId, Schedule> schedules;
  support::Store<JobId, Job> jobs;

  // No file holds this, since it follows from the jobs.
  ProductNaming naming;

  bool has_schedule(const Job& job) const {
    return !std::holds_alternative<Unscheduled>(schedules[job.schedule]);
  }
};

// A run is a job template at one moment.
struct Run {
  JobId job{};
  Moment moment;

  bool operator==(const Run&) const = default;
};

// The runs are ordered by date, then by template, then by time.
std::vector<Run> runs_on(const Plan& plan, time::DateRange dates);

}  // namespace pwc::plan
