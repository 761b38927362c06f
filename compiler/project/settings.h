// The settings are what `pwc.toml` and the command line say about a project.

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/rule.h"
#include "compiler/source/location.h"
#include "runtime/plan/action.h"
#include "runtime/plan/plan.h"

namespace pwc::project {

// The range is 2000-01-01 to 2099-12-31.
constexpr time::DateRange default_dates{10957, 47481};

// A mapping names the folder that holds the sources which are deployed under a URI prefix.
struct SourceMapping {
  std::string prefix;

  // The folder is empty for a prefix whose sources are no part of the project.
  std::filesystem::path folder;
};

// These settings come from `[workflows]`.
struct WorkflowSettings {
  // The launcher runs a workflow in pwc-run's place. Empty means the one that submits it to Oozie.
  std::vector<std::string> launcher;

  // A workflow is handed to the launcher if its path under the root matches one of these patterns.
  std::vector<std::string> hand_over;

  // Sub-workflows may nest this deep. The default is Oozie's.
  std::int64_t max_depth = 50;
};

// `[server]` says how the project's Oozie server differs from one that is set up as it comes.
struct ServerSettings {
  // These are patterns of the names that the server adds.
  std::vector<std::string> functions;
  std::vector<std::string> action_types;

  std::map<std::string, std::string> constants;

  // The frequency is in minutes.
  std::int64_t shortest_frequency = 5;

  // The length is that of a workflow's file, in bytes.
  std::int64_t max_workflow_length = 100'000;

  // A property's value takes fewer substitutions than this.
  std::int64_t substitution_depth = 20;

  bool validates_forks = true;
};

// `[secrets]` holds patterns of the names of properties, options and variables.
struct SecretSettings {
  // The included names are secrets too, and the excluded ones are not.
  std::vector<std::string> include;
  std::vector<std::string> exclude;

  // All jobs take a shared secret from one variable.
  std::vector<std::string> shared;
};

struct WrittenText {
  std::string text;
  source::Location place;
};

// `[alerts]` is kept as it is written, secrets and all.
struct AlertSettings {
  std::vector<WrittenText> command;
  std::vector<WrittenText> mail;
  std::optional<WrittenText> webhook;
};

// This is a pattern of run ids, under a key such as `deadlines` or `pools.warehouse.jobs`.
struct RunPattern {
  std::string text;
  source::Location place;
  std::string key;
};

// A rule that is off has no severity.
using Levels = std::map<const diagnostics::Rule*, std::optional<diagnostics::Severity>>;

// These levels hold for the files that a pattern like those of `exclude` matches.
struct PathLevels {
  std::string pattern;
  Levels levels;
};

// Every path here is absolute and normal, but for the mounts: like the paths in commands, those are
// for the runtime to resolve.
struct Settings {
  std::filesystem::path root;

  // The name is empty unless it is set.
  std::string name;

  time::Zone zone;
  time::DateRange dates = default_dates;
  std::int64_t lag = time::seconds_per_day;

  // These come from `[properties]`, overlaid by `-D`.
  std::map<std::string, std::string> properties;

  // These apply where an Oozie job sets no value itself, not even a default.
  std::map<std::string, std::string> default_properties;

  // Each name in those two tables has the place of its key, and `[properties]` comes first.
  std::map<std::string, source::Location> property_places;

  std::vector<SourceMapping> sources;
  std::vector<plan::Mount> mounts;
  std::vector<std::string> external_products;
  std::vector<std::string> awaited_products;
  std::vector<plan::NamedCommand> programs;
  std::vector<plan::NamedCommand> probes;

  std::vector<plan::PatternDuration> time_limits;
  std::vector<plan::PatternDuration> deadlines;
  std::vector<plan::PatternDuration> wait_limits;
  std::vector<plan::Pool> pools;

  // Each pool has the place of its name, and each awaited product that of its pattern.
  std::vector<source::Location> pool_places;
  std::vector<source::Location> awaited_places;

  // These are the patterns of all the limits, deadlines and pools, for the findings about them.
  std::vector<RunPattern> run_patterns;

  AlertSettings alerts;
  WorkflowSettings workflows;
  ServerSettings server;
  SecretSettings secrets;

  // See `Request`.
  bool is_only_checked = false;

  // A coordinator that leaves a control out gets it from here.
  plan::Controls controls;

  // Paths under the root that match these patterns are no part of the project.
  std::vector<std::string> exclude;

  // These profiles of Maven are active, as with `mvn -P`.
  std::vector<std::string> maven_profiles;

  // These files declare PBC job types for every file of the project.
  std::vector<std::filesystem::path> job_types;

  // These come from `[lint]` and `[lint.paths]`. Where several patterns match, the last one counts.
  Levels levels;
  std::vector<PathLevels> path_levels;

  // The file of known findings need not exist. The path is empty unless it is set.
  std::filesystem::path baseline;
  source::Location baseline_place;

  // A check does not ask for the properties whose names match these patterns.
  std::vector<std::string> given_at_submission;
};

}  // namespace pwc::project
