// Each command of `pwc` is in the file of its name.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/driver/compile.h"
#include "compiler/project/project.h"
#include "runtime/terminal/program.h"

namespace pwc::cli {

using terminal::Failure;

enum class Exit { Fine = 0, BadInput = 1, CouldNotRun = terminal::could_not_run };

// The options hold what the command line says. Each command reads its own part.
struct Options {
  project::Request sources;
  driver::Options compiler;
  std::string dates;

  // When this is empty, the command uses its usual format.
  std::string format;

  std::string target = "plan";
  std::string name;
  std::filesystem::path output;
  bool replaces_project = false;
  bool deny_warnings = false;
  bool no_check = false;
  bool is_verbose = false;

  bool is_staged = false;
  bool fixes = false;
  bool no_baseline = false;
  std::filesystem::path baseline;
  std::filesystem::path new_baseline;

  std::string timings;
  std::string filter;
  std::string subject;
  std::string focus;
  std::string rule;
  std::filesystem::path folder = ".";

  bool debug = false;
  std::string store;

  // These are for Patriot's commands.
  std::filesystem::path config;
  std::string action;
  std::vector<std::string> ids;
  std::string worker_name;
  bool stops_at_first = false;
  bool keeps_state = false;
  bool is_foreground = false;

  // These options are passed on to `pwc-run`.
  std::vector<std::string> run_arguments;
};

// `--target` takes one of these names.
std::vector<std::string> target_names();

Exit check(const Options& options);
Exit build(const Options& options);
Exit expand(const Options& options);
Exit execute(const Options& options);
Exit graph(const Options& given);
Exit impact(const Options& options);
Exit survey(const Options& options);
Exit diff(const Options& options);
Exit explain(const Options& options);
Exit init(const Options& options);
Exit language_server(const Options& options);

}  // namespace pwc::cli
