#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/store/runtimes.h"
#include "runtime/store/store.h"

namespace pwc::operations {

// A presence keeps the record of one tick or worker in its store. No job depends on that record, so
// an error of the store is left for the scheduler to meet and report.
class Presence {
 public:
  // The record's time is filled in here, and so are a worker's name and owner.
  Presence(store::Store& store, store::RuntimeRecord record);

  // This may be called at every step, outside a transaction. It seldom writes.
  void renew(store::Time now);

  // A worker that ends in good order takes its record away.
  void leave();

 private:
  using Records = std::vector<store::RuntimeRecord>;

  bool is_worker() const { return record_.kind == store::RuntimeRecord::Kind::Worker; }

  bool is_own(const store::RuntimeRecord& other) const;
  bool is_predecessor(const store::RuntimeRecord& other);
  bool is_up_to_date(store::Owner owner, store::Time now);
  std::string free_name(const Records& others) const;
  void write(store::Owner owner, store::Time now);

  store::Store& store_;

  // The owner here is the one that was last written.
  store::RuntimeRecord record_;

  store::Duration start_;
  std::optional<store::Time> last_check_;
  bool has_replaced_one_ = false;
};

}  // namespace pwc::operations
