#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/scheduler/registrar.h"
#include "runtime/scheduler/slots.h"
#include "runtime/store/address.h"
#include "runtime/terminal/program.h"

namespace pwc::run_cli {

using terminal::Failure;

enum class Exit { Fine = 0, NotSucceeded = 1 };

// The command line. Each command reads its own part.
struct Options {
  store::Address store;
  std::vector<plan::Mount> mounts;

  std::filesystem::path plan;
  std::string part;
  std::optional<time::DateRange> dates;
  std::string job;
  std::vector<std::string> jobs;

  std::size_t slots = 1;
  std::string filter;
  store::Duration poll = std::chrono::seconds(1);
  bool backs_off = true;
  store::Duration time_limit{};
  bool is_dry_run = false;
  bool no_wait = false;
  bool no_hooks = false;
  bool is_isolated = false;
  bool shows_output = false;

  std::string since;
  std::string now;
  std::filesystem::path only;
  bool keeps_up = false;
  bool trusts_clock = false;
  bool reports_failures = false;

  scheduler::RegistrationOptions terms;

  std::vector<scheduler::WorkerNode> nodes;
  std::string host;
  bool until_idle = false;
  std::filesystem::path pid_file;
  std::filesystem::path detached_log;

  std::string format = "text";
  std::optional<int> attempt;
  std::string step;
  bool downstream = false;
  bool resumes = false;
  bool cleans_up = false;
  bool keeps_flags = false;
  store::State state = store::State::Waiting;

  std::optional<time::Day> before;
  std::optional<int> keep_days;
  bool logs_only = false;
  std::string project;
};

Exit run(const Options& options);
Exit simulate(const Options& options);
Exit tick(const Options& options);
Exit register_runs(const Options& options);
Exit worker(const Options& options);
Exit status(const Options& options);
Exit why(const Options& options);
Exit logs(const Options& options);
Exit rerun(const Options& options);
Exit mark(const Options& options);
Exit delete_runs(const Options& options);
Exit upstream(const Options& options);
Exit prune(const Options& options);

}  // namespace pwc::run_cli
