// What `pwc.toml` and the command line say about a project.

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/rule.h"
#include "runtime/plan/action.h"
#include "runtime/plan/plan.h"

namespace pwc::project {

// 2000-01-01 to 2099-12-31.
constexpr time::DateRange default_dates{10957, 47481};

// The folder that holds the sources which are deployed under a URI prefix.
struct SourceMapping {
  std::string prefix;

  // Empty for a prefix whose sources are no part of the project.
  std::filesystem::path folder;
};

// `[workflows]`.
struct WorkflowSettings {
  // What runs a workflow in pwc-run's place. Empty for the one that submits it to Oozie.
  std::vector<std::string> launcher;

  // Patterns of the paths, under the root, of the workflows that are handed to the launcher.
  std::vector<std::string> hand_over;

  // How far sub-workflows nest. The default is Oozie's.
  std::int64_t max_depth = 50;
};

// `[secrets]`: patterns of the names of properties, options and variables.
struct SecretSettings {
  // Those that are secrets too, and those that are none.
  std::vector<std::string> include;
  std::vector<std::string> exclude;

  // Those that all jobs take from one variable.
  std::vector<std::string> shared;
};

// Every path here is absolute and normal, but for the mounts: like the paths in commands, those are
// for the runtime to resolve.
struct Settings {
  std::filesystem::path root;

  // Empty unless it is set.
  std::string name;

  time::Zone zone;
  time::DateRange dates = default_dates;
  std::int64_t lag = time::seconds_per_day;

  // `[properties]`, overlaid by `-D`.
  std::map<std::string, std::string> properties;

  // For an Oozie job that sets no value itself, not even a default.
  std::map<std::string, std::string> default_properties;

  std::vector<SourceMapping> sources;
  std::vector<plan::Mount> mounts;
  std::vector<std::string> external_products;
  std::vector<plan::NamedCommand> programs;
  std::vector<plan::NamedCommand> probes;
  std::vector<plan::TimeLimit> time_limits;

  WorkflowSettings workflows;
  SecretSettings secrets;

  // For coordinators that leave a control out.
  plan::Controls controls;

  // Patterns of paths under the root that are no part of the project.
  std::vector<std::string> exclude;

  // Files that declare PBC job types for every file of the project.
  std::vector<std::filesystem::path> job_types;

  // `[lint]`: the severity of a rule, or nothing for a rule that is off.
  std::map<const diagnostics::Rule*, std::optional<diagnostics::Severity>> levels;
};

}  // namespace pwc::project
