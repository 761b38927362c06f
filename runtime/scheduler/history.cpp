#include "runtime/scheduler/history.h"

namespace pwc::scheduler {

History::History(store::Store* store) : store_(store) {
  if (store != nullptr) {
    last_removal_day_ = store->last_removal_day();
    pruned_before_ = store->pruned_before();
  }
}

std::optional<store::Record> History::find(const store::RunKey& key) const {
  return store_ == nullptr ? std::nullopt : store_->find(key);
}

std::vector<std::optional<store::Record>> History::find_all(
    std::span<const store::RunKey> keys) const {
  return store_ == nullptr ? std::vector<std::optional<store::Record>>(keys.size())
                           : store_->find_all(keys);
}

JobNames History::jobs_with_runs_on(time::Day date) const {
  JobNames jobs;
  if (store_ != nullptr) {
    store_->for_each({date, date}, [&](const store::Record& record) { jobs.insert(record.job); });
  }
  return jobs;
}

bool History::has_begun(store::RowId row, const store::Progress& progress) const {
  return store_ != nullptr &&
         !store::current_steps(*store_, {.row = row, .progress = progress}).empty();
}

std::optional<store::Removal> History::removal(const store::RunKey& key, time::Day date) {
  if (const time::Day day = store::Removals::day_of(key); day <= last_removal_day_) {
    if (!removals_.contains(day)) {
      removals_.emplace(day, store_->removals(day));
    }
    if (const std::optional<store::Removal> removal = removals_.at(day).find(key)) {
      return removal;
    }
  }
  return date < pruned_before_ ? std::optional(store::Removal::Pruned) : std::nullopt;
}

bool History::is_provided(store::ProjectId project, const std::string& product) {
  auto key = std::pair(project, product);
  if (const auto known = provisions_.find(key); known != provisions_.end()) {
    return known->second;
  }

  const bool is_there = store_ != nullptr && store_->provisions().find(project, product);
  provisions_.emplace(std::move(key), is_there);
  return is_there;
}

}  // namespace pwc::scheduler
