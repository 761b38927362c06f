#include "runtime/cli/plan_watcher.h"

#include <utility>

#include <fmt/core.h>
#include <sys/stat.h>

#include "runtime/cli/times.h"

namespace pwc::run_cli {

PlanWatcher::PlanWatcher(const Options& options)
    : options_(options), stamp_(read_stamp()), latest_(std::make_shared<LoadedPlan>(options)) {}

bool PlanWatcher::reload() {
  if (const Stamp stamp = read_stamp(); std::exchange(stamp_, stamp) == stamp) {
    return false;
  }

  auto loaded = std::make_shared<LoadedPlan>(options_);
  if (loaded->version().file == latest_->version().file) {
    return false;
  }
  latest_ = std::move(loaded);
  project_.reset();
  return true;
}

scheduler::Registration PlanWatcher::tick(store::Store& store, store::Time now) {
  const scheduler::TickOptions terms{now, parse_since(options_.since, latest_->plan().zone),
                                     options_.trusts_clock, project_};

  scheduler::Registration done = scheduler::Registrar(latest_->version(), store).enter_due(terms);
  project_ = done.project;
  return done;
}

// It is all zeros for a file that is not there.
PlanWatcher::Stamp PlanWatcher::read_stamp() const {
  struct stat file {};

  ::stat(options_.plan.c_str(), &file);
  return {static_cast<std::int64_t>(file.st_dev), static_cast<std::int64_t>(file.st_ino),
          file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
}

std::optional<std::string> describe_expiry(const plan::Plan& plan, store::Time now) {
  if (!scheduler::has_pbc_jobs(plan) || scheduler::open_dates(plan, now).first <= plan.dates.last) {
    return std::nullopt;
  }
  return fmt::format(
      "the plan has no PBC runs after {}\nhelp: set `dates` in pwc.toml, and build the plan again",
      time::format_date(plan.dates.last));
}

}  // namespace pwc::run_cli
