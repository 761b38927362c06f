// `tick`: runs all that is due and can start.

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/job_list.h"
#include "runtime/cli/notes.h"
#include "runtime/cli/output.h"
#include "runtime/cli/session.h"
#include "runtime/cli/system_clock.h"
#include "runtime/cli/times.h"
#include "runtime/plan/plan_file.h"
#include "runtime/process/job_files.h"
#include "runtime/scheduler/reasons.h"
#include "runtime/scheduler/registrar.h"

namespace pwc::run_cli {
namespace {

class Tick {
 public:
  explicit Tick(const Options& options)
      : options_(options), file_(plan::read_plan_file(options.plan)), catalog_(file_.plan) {
    if (!options.now.empty()) {
      const std::optional<store::Time> now = parse_time(options.now, file_.plan.zone);
      if (!now) {
        throw Failure(fmt::format("--now `{}` is not a time in ISO 8601, such as 2027-01-05T09:00Z",
                                  options.now));
      }
      clock_.set(*now);
    }
    if (!options.only.empty()) {
      only_ = read_job_list(options.only, file_.plan);
    }
  }

  Exit run() {
    const plan::Day today = file_.plan.zone.day_at(store::to_instant(clock_.now()));
    if (today > file_.plan.dates.last) {
      print_message(
          fmt::format("warning: the plan has no PBC runs after {}; set `dates` in pwc.toml",
                      plan::format_date(file_.plan.dates.last)));
    }

    const auto store = store::open(options_.store);
    const std::vector<plan::Run> runs = enter_due(*store);

    scheduler::History history(store.get(), today);
    scheduler::Graph graph(catalog_, history);
    scheduler::Policy policy{.timing = scheduler::Timing::Due, .waits = false};
    MoreRuns more;
    if (options_.keeps_up) {
      policy.poll = options_.poll;
      more = [this] { return newly_due(); };
    }

    const SessionResult result =
        run_session(options_, policy, clock_, *store, file_.plan, graph, runs, more);

    if (!result.was_interrupted) {
      print_waits(graph, policy.timing, clock_.now());
    }
    if (!runs.empty()) {
      print_message(format_tally(result.tally));
    }

    const bool has_failures = options_.reports_failures && report_failures(*store);
    return result.saw_trouble || result.was_interrupted || has_failures ? Exit::NotSucceeded
                                                                        : Exit::Fine;
  }

 private:
  bool is_chosen(const std::string& job) const { return !only_ || only_->contains(job); }

  // The runs of every job are registered, so that those which are not chosen hold consumers back.
  std::vector<plan::Run> enter_due(store::Store& store) {
    std::vector<plan::Run> runs =
        scheduler::Registrar(file_.plan, file_.bytes, store)
            .enter_due(clock_.now(), parse_since(options_.since, file_.plan.zone));
    std::erase_if(runs, [&](const plan::Run& run) { return !is_chosen(catalog_.job_name(run)); });
    return runs;
  }

  std::vector<plan::Run> newly_due() {
    // The runs of a new plan are for the next tick.
    if (process::read_file(options_.plan) != file_.bytes) {
      return {};
    }

    // On a connection of its own, since the scheduler hears only of what others write.
    return enter_due(*store::open(options_.store));
  }

  // Whether there are any.
  bool report_failures(store::Store& store) {
    constexpr std::size_t max_shown = 3;

    std::vector<store::Record> failures = store.failures();
    std::erase_if(failures, [&](const store::Record& record) {
      return !is_chosen(record.job) || !catalog_.run_of(record);
    });
    std::ranges::stable_sort(failures, std::greater(), &store::Record::date);

    for (std::size_t index = 0; index < std::min(failures.size(), max_shown); ++index) {
      const store::Record& record = failures[index];
      print_message(fmt::format("{} {}", record.id, scheduler::describe_state(record.progress)));
    }
    if (failures.size() > max_shown) {
      print_message(fmt::format("and {} more; see `pwc-run status`", failures.size() - max_shown));
    }
    return !failures.empty();
  }

  const Options& options_;
  plan::PlanFile file_;
  scheduler::Catalog catalog_;
  SystemClock clock_;
  std::optional<JobList> only_;
};

}  // namespace

Exit tick(const Options& options) {
  return Tick(options).run();
}

}  // namespace pwc::run_cli
