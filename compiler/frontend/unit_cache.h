// A cache keeps units from one compilation to the next, so that an edit costs only the units that
// read the edited file. It never changes a result.

#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "compiler/ir/unit.h"
#include "compiler/source/files.h"

namespace pwc::frontend {

// Any number of threads may use a cache at once.
class UnitCache {
 public:
  struct Key {
    // The fingerprint stands for all that the units depend on, but for what they read.
    std::uint64_t fingerprint = 0;

    std::string source;

    auto operator<=>(const Key&) const = default;
  };

  struct Entry {
    std::vector<ir::SharedUnit> units;
    source::ReadRecord reads;
  };

  // The result is null unless `files` would give the entry all that it read, as it was.
  std::shared_ptr<const Entry> find(const Key& key, const source::Files& files);

  void keep(Key key, Entry entry);

  // The entries that were neither found nor kept since the last call are dropped.
  void drop_unused();

 private:
  struct Slot {
    std::shared_ptr<const Entry> entry;
    bool is_used = true;
  };

  std::mutex mutex_;
  std::map<Key, Slot> slots_;
};

}  // namespace pwc::frontend
