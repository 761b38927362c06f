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

const store::JobRecord* History::job(const std::string& name) {
  if (store_ == nullptr) {
    return nullptr;
  }

  if (!jobs_) {
    jobs_.emplace();
    for (store::JobRecord& known : store_->jobs()) {
      jobs_->emplace(known.name, std::move(known));
    }
  }

  const auto found = jobs_->find(name);
  return found == jobs_->end() ? nullptr : &found->second;
}

plan::Day History::first_date(const std::string& name) {
  const store::JobRecord* known = job(name);
  return known == nullptr ? default_first_date_ : known->first_date.value_or(default_first_date_);
}

}  // namespace pwc::scheduler
