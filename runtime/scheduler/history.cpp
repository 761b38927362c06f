#include "runtime/scheduler/history.h"

namespace pwc::scheduler {

History::History(store::Store* store, plan::Day default_first_date)
    : store_(store),
      default_first_date_(default_first_date),
      pruned_before_(store == nullptr ? std::nullopt : store->pruned_before()) {}

std::optional<store::Record> History::find(const store::RunKey& key) const {
  return store_ == nullptr ? std::nullopt : store_->find(key);
}

std::vector<std::optional<store::Record>> History::find_all(
    std::span<const store::RunKey> keys) const {
  return store_ == nullptr ? std::vector<std::optional<store::Record>>(keys.size())
                           : store_->find_all(keys);
}

bool History::has_begun(store::RowId row, const store::Progress& progress) const {
  return store_ != nullptr &&
         !store::current_steps(*store_, {.row = row, .progress = progress}).empty();
}

plan::Day History::first_date(const std::string& job) {
  if (store_ == nullptr) {
    return default_first_date_;
  }

  if (!first_dates_) {
    first_dates_.emplace();
    for (store::JobRecord& known : store_->jobs()) {
      first_dates_->emplace(std::move(known.name), known.first_date.value_or(default_first_date_));
    }
  }

  const auto found = first_dates_->find(job);
  return found == first_dates_->end() ? default_first_date_ : found->second;
}

}  // namespace pwc::scheduler
