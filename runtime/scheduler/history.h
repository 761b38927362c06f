#pragma once

#include <optional>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "runtime/store/store.h"

namespace pwc::scheduler {

// A store's past, for reading only.
class History {
 public:
  // `store` is null when there is none yet. A job with no first date would get
  // `default_first_date`.
  History(store::Store* store, plan::Day default_first_date);

  std::optional<store::Record> find(const store::RunKey& key) const;
  std::vector<std::optional<store::Record>> find_all(std::span<const store::RunKey> keys) const;

  // Whether an action has steps to go on from.
  bool has_begun(store::RowId row, const store::Progress& progress) const;

  // Null for a job that the store does not know.
  const store::JobRecord* job(const std::string& name);

  plan::Day first_date(const std::string& name);

  // Whether the store would have forgotten a success on this date.
  bool is_pruned(plan::Day date) const { return pruned_before_ && date < *pruned_before_; }

 private:
  store::Store* store_;
  plan::Day default_first_date_;
  std::optional<plan::Day> pruned_before_;
  std::optional<absl::flat_hash_map<std::string, store::JobRecord>> jobs_;
};

}  // namespace pwc::scheduler
