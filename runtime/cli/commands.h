// Each command turns its options into a request to runtime/operations, and prints the answer.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/next_runs.h"
#include "runtime/operations/provide.h"
#include "runtime/operations/prune.h"
#include "runtime/operations/repairs.h"
#include "runtime/operations/running.h"
#include "runtime/operations/selection.h"
#include "runtime/operations/status.h"
#include "runtime/operations/stop.h"

namespace pwc::run_cli {

enum class Exit { Fine = 0, NotSucceeded = 1 };

// This holds the command line. Each command reads its own part.
struct Options {
  operations::Context context;

  // A command that is suggested to the user ends in this, so that it finds the same store.
  std::string store_option;

  std::string format = "text";
  bool is_dry_run = false;

  // These choose runs, of a plan or of the store. `job` is the one word of a command that takes
  // one.
  std::filesystem::path plan;
  std::string part;
  std::optional<time::DateRange> dates;
  std::string filter;
  std::vector<store::State> states;
  std::string job;
  std::vector<std::string> jobs;
  std::vector<std::string> job_names;

  // These are for the commands that run jobs.
  operations::RunSettings settings;
  bool no_wait = false;
  bool no_hooks = false;
  bool is_isolated = false;
  bool shows_output = false;

  // These are mostly for `tick`.
  std::string since;
  std::string now;
  std::filesystem::path only;
  bool keeps_up = false;
  bool trusts_clock = false;
  bool reports_failures = false;

  // These are for `worker`.
  std::vector<scheduler::WorkerNode> nodes;
  std::string host;
  bool until_idle = false;
  std::filesystem::path pid_file;
  std::filesystem::path detached_log;

  // Each of these requests has its command's own options. The command adds those from above.
  scheduler::RegistrationOptions registration;
  operations::StatusRequest status;
  operations::LogsRequest logs;
  operations::NextRequest next;
  operations::RerunRequest rerun;
  operations::MarkRequest mark;
  operations::StopRequest stop;
  operations::ProvideRequest provide;
  operations::PruneRequest pruning;

  // `logs` goes on until the run is over.
  bool follows = false;

  // `simulate` takes its durations from this store.
  std::optional<store::Address> timings;

  // `forecast` goes by the slots of the store's runtimes, unless this is set.
  std::optional<std::size_t> forecast_slots;

  // `alerts` sends a trial alert, and lists none.
  bool sends_trial = false;

  bool is_jsonl() const { return format == "jsonl"; }

  operations::RunSelection runs() const { return {jobs, dates, filter, states, job_names}; }

  operations::Selection selection() const {
    return {plan, dates.value_or(time::DateRange()), filter, part, job_names};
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
Exit stop(const Options& options);
Exit pause_jobs(const Options& options);
Exit resume_jobs(const Options& options);
Exit provide(const Options& options);
Exit history(const Options& options);
Exit audit(const Options& options);
Exit next_runs(const Options& options);
Exit upstream(const Options& options);
Exit prune(const Options& options);

}  // namespace pwc::run_cli
