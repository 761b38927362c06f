#include "runtime/operations/run_status.h"

#include <utility>

namespace pwc::operations {

std::optional<store::Time> deadline_of(const scheduler::PlanCatalog& catalog, const plan::Run& run,
                                       const std::string& id) {
  const auto deadline = plan::end_deadline(catalog.plan(run), catalog.local(run), id);
  return deadline ? std::optional(store::to_time(*deadline)) : std::nullopt;
}

scheduler::PlanCatalog& StatusReader::catalog() {
  return catalog_ ? *catalog_ : catalog_.emplace(store_);
}

const Pauses& StatusReader::pauses() {
  return pauses_ ? *pauses_ : pauses_.emplace(read_pauses(store_));
}

std::optional<alerts::Miss> StatusReader::first_miss(const store::Record& record) {
  std::vector<alerts::Miss> misses = alerts::lateness_of(record, catalog(), store_, now_).misses;
  return misses.empty() ? std::nullopt : std::optional(std::move(misses.front()));
}

RunStatus StatusReader::status_of(const store::Record& record) {
  const store::Progress& progress = record.progress;
  const std::optional<plan::Run> run = catalog().run_of(record);
  RunStatus status{record, steps_of(store_, record)};

  if (progress.state == store::State::Running) {
    status.has_lost_runtime = !store_.is_alive(progress.owner);
  } else if (progress.state == store::State::Waiting && !run) {
    status.orphan = orphan_of(catalog(), record);
  } else if (progress.state == store::State::Waiting && pauses().contains(record.job)) {
    status.pause = pauses().at(record.job);
  }
  if (!run) {
    return status;
  }

  status.zone = catalog().plan(*run).zone;
  status.deadline = deadline_of(catalog(), *run, record.id);
  status.miss = first_miss(record);

  if (catalog().action(*run) != nullptr) {
    status.nominal_time = store::to_time(run->moment.time);
  }
  return status;
}

}  // namespace pwc::operations
