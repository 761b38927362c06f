#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/scheduler/plan_version.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// A history only reads a store. What it says of removed runs and of provisions holds for one
// edition.
class History {
 public:
  // `store` is null when there is none yet.
  explicit History(store::Store* store);

  store::Store* store() const { return store_; }

  std::optional<store::Record> find(const store::RunKey& key) const;
  std::vector<std::optional<store::Record>> find_all(std::span<const store::RunKey> keys) const;

  JobNames jobs_with_runs_on(time::Day date) const;

  // An action has begun if it has steps to go on from.
  bool has_begun(store::RowId row, const store::Progress& progress) const;

  // The result says how a run of this date was last taken out of the store, if it ever was.
  std::optional<store::Removal> removal(const store::RunKey& key, time::Day date);

  bool is_pruned(const store::RunKey& key, time::Day date) {
    return removal(key, date) == store::Removal::Pruned;
  }

  bool is_provided(store::ProjectId project, const std::string& product);

 private:
  store::Store* store_;
  std::optional<time::Day> last_removal_day_;
  std::optional<time::Day> pruned_before_;
  std::map<time::Day, store::Removals> removals_;
  std::map<std::pair<store::ProjectId, std::string>, bool> provisions_;
};

}  // namespace pwc::scheduler
