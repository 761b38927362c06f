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
#include "runtime/plan/schedule.h"

namespace pwc::plan {

enum class JobId : std::uint32_t {};

// Empty when the folder itself is the sign that the data is there. Nothing for a PBC product, which
// is the folder under any flag.
using DoneFlag = std::optional<std::string>;

// An entry of a job's needs or products, in the form in which it is compared with the others.
struct ProductEntry {
  Entry name;
  DoneFlag done_flag;

  bool operator==(const ProductEntry&) const = default;
};

// What the coordinators of a plan tell about the paths of all its jobs.
struct ProductNaming {
  // For the jobs that name none. Empty unless the others agree on one.
  std::string name_node;

  std::vector<std::string> done_flags;
};

struct Job {
  // What the job is called on every date, and in every later plan: `sh_report_{date}`, or a
  // coordinator's name. A job that differs from day to day is several templates of one name.
  StringId name{};

  TextId id{};
  ScheduleId schedule{};

  // Product names, as they are written. An action's are the URIs of its events, but for inputs that
  // it can start without.
  List needs;
  List products;

  // The same as they are compared, for a job that has paths among them. No file holds these.
  std::vector<ProductEntry> compared_needs;
  std::vector<ProductEntry> compared_products;

  std::variant<Batch, Action> work;

  // Relative to the project's root.
  StringId file{};
  std::uint32_t line = 0;

  bool operator==(const Job&) const = default;
};

// The local folder that holds the data under a URI prefix.
struct Mount {
  std::string prefix;
  std::string folder;
};

// A program and its first arguments, passed as a list and never through a shell.
struct NamedCommand {
  std::string name;
  std::vector<std::string> words;
};

// How long a run may take. Of the patterns that match its id, the longest counts.
struct TimeLimit {
  // `*` stands for any text.
  std::string pattern;

  // 0 is no limit.
  std::int64_t seconds = 0;
};

struct Plan {
  // Of the file that it was read from. 0 for one that has just been compiled.
  std::uint32_t format = 0;

  // What a store knows its project by. Empty unless pwc.toml gives a name.
  std::string project;

  // The folder that PBC's `$home` stands for. Empty unless a job uses it.
  std::string home;

  time::Zone zone;

  // The dates for which PBC jobs are compiled. Coordinators are not bound by them.
  time::DateRange dates;

  // Seconds from a daily PBC run's target time until it is due.
  std::int64_t lag = time::seconds_per_day;

  std::vector<Mount> mounts;

  // Products made outside the project, as patterns in which `*` stands for any text.
  std::vector<std::string> external_products;

  // What stands for an outside program, such as `sendmail`, by its usual name.
  std::vector<NamedCommand> programs;

  // What looks for data, by URI scheme.
  std::vector<NamedCommand> probes;

  std::vector<TimeLimit> time_limits;

  Expressions expressions;
  support::Store<ScheduleId, Schedule> schedules;
  support::Store<JobId, Job> jobs;

  // No file holds this, since it follows from the jobs.
  ProductNaming naming;
};

// One run of a job template.
struct Run {
  JobId job{};
  Moment moment;

  bool operator==(const Run&) const = default;
};

// By date, then in the order of the templates, then by time.
std::vector<Run> runs_on(const Plan& plan, time::DateRange dates);

}  // namespace pwc::plan
