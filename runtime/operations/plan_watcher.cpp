#include "runtime/operations/plan_watcher.h"

#include <algorithm>
#include <utility>

#include <sys/stat.h>

#include "runtime/operations/error.h"
#include "runtime/operations/times.h"

namespace pwc::operations {

PlanWatcher::PlanWatcher(TickedPlan file)
    : file_(std::move(file)),
      stamp_(read_stamp()),
      latest_(std::make_shared<LoadedPlan>(file_.path)) {
  if (!file_.since.empty() && !parse_since(file_.since, time::Zone())) {
    throw Error(Error::Kind::BadSince, "`" + file_.since + "` is not a date or a time");
  }
}

bool PlanWatcher::reload() {
  if (const Stamp stamp = read_stamp(); std::exchange(stamp_, stamp) == stamp) {
    return false;
  }

  auto loaded = std::make_shared<LoadedPlan>(file_.path);
  if (loaded->version().file == latest_->version().file) {
    return false;
  }
  latest_ = std::move(loaded);
  has_ticked_latest_ = false;
  return true;
}

scheduler::Registration PlanWatcher::tick(store::Store& store, store::Time now) {
  const scheduler::TickOptions options{now, parse_since(file_.since, latest_->plan().zone),
                                       file_.trusts_clock,
                                       has_ticked_latest_ ? std::optional(project_) : std::nullopt};

  scheduler::Registration done = scheduler::Registrar(latest_->version(), store).enter_due(options);
  project_ = done.project;
  has_ticked_latest_ = true;
  return done;
}

bool PlanWatcher::is_deployed(store::Store& store, store::ProjectId id) const {
  return std::ranges::any_of(store.projects(), [&](const store::ProjectRecord& project) {
    return project.id == id && latest_->version().is_plan_of(project, store);
  });
}

std::optional<time::Day> PlanWatcher::expiry(store::Time now) const {
  const plan::Plan& plan = latest_->plan();
  const bool has_expired =
      scheduler::has_pbc_jobs(plan) && scheduler::open_dates(plan, now).first > plan.dates.last;
  return has_expired ? std::optional(plan.dates.last) : std::nullopt;
}

// It is all zeros for a file that is not there.
PlanWatcher::Stamp PlanWatcher::read_stamp() const {
  struct stat file {};

  ::stat(file_.path.c_str(), &file);
  return {static_cast<std::int64_t>(file.st_dev), static_cast<std::int64_t>(file.st_ino),
          file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
}

}  // namespace pwc::operations
