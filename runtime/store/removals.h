// A run that is taken out of a store leaves a hash of its key behind. So a pruned success can be
// told from a run that was deleted, and both from one that was never registered.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/store/record.h"

namespace pwc::store {

// Only a success is pruned.
enum class Removal : std::uint8_t { Pruned, Deleted };

// One object covers the slots of one day in UTC.
class Removals {
 public:
  Removals() = default;

  // The argument is what `bytes` gave.
  explicit Removals(std::string_view bytes);

  static time::Day day_of(const RunKey& key);

  // The last removal of a run counts.
  void add(std::span<const RunKey> keys, Removal removal);
  std::optional<Removal> find(const RunKey& key) const;

  std::string bytes() const;

 private:
  // The entries are sorted. Each is a hash, with the kind of removal as its lowest bit.
  std::vector<std::uint64_t> entries_;
};

}  // namespace pwc::store
