#pragma once

#include <optional>

#include "runtime/store/runtimes.h"
#include "runtime/store/store.h"

namespace pwc::operations {

// A presence keeps the record of one tick or worker in its store. No job depends on that record, so
// an error of the store is left for the scheduler to meet and report.
class Presence {
 public:
  // The record's owner and time are filled in here.
  Presence(store::Store& store, store::RuntimeRecord record);

  // This may be called at every step, outside a transaction. It seldom writes.
  void renew(store::Time now);

  // A worker that ends in good order takes its record away.
  void leave();

 private:
  bool is_own(const store::RuntimeRecord& other) const;
  bool is_up_to_date(store::Time now);
  void write(store::Time now);

  store::Store& store_;
  store::RuntimeRecord record_;
  std::optional<store::Time> last_check_;
};

}  // namespace pwc::operations
