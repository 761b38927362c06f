// Each command turns its options into a request to runtime/operations, and prints the answer.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/prune.h"
#include "runtime/operations/repairs.h"
#include "runtime/operations/running.h"
#include "runtime/operations/selection.h"

namespace pwc::run_cli {

enum class Exit { Fine = 0, NotSucceeded = 1 };

// This holds the command line. Each command reads its own part.
struct Options {
  operations::Context context;

  // A command that is suggested to the user ends in this, so that it finds the same store.
  std::string store_option;

  std::filesystem::path plan;
  std::string part;
  std::optional<time::DateRange> dates;
  std::string filter;
  std::string job;
  std::vector<std::string> jobs;

  operations::RunSettings settings;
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

  scheduler::RegistrationOptions registration;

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
  workflow::Cleanup cleanup = workflow::Cleanup::Flags;
  store::State state = store::State::Waiting;

  operations::PruneRequest pruning;

  // `simulate` takes its durations from this store.
  std::optional<store::Address> timings;

  // `forecast` goes by the slots of the store's runtimes, unless this is set.
  std::optional<std::size_t> forecast_slots;

  // `alerts` sends a trial alert, and lists none.
  bool sends_trial = false;

  operations::Selection selection() const {
    return {plan, dates.value_or(time::DateRange()), filter, part};
  }

  operations::RunName run_name() const { return {job, dates.value_or(store::all_dates)}; }

  std::vector<operations::RunName> run_names() const {
    std::vector<operations::RunName> names;
    for (const std::string& id : jobs) {
      names.push_back({id, dates.value_or(store::all_dates)});
    }
    return names;
  }
};

Exit run(const Options& options);
Exit simulate(const Options& options);
Exit forecast(const Options& options);
Exit metrics(const Options& options);
Exit alerts(const Options& options);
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
