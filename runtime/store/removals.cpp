#include "runtime/store/removals.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <xxhash.h>

namespace pwc::store {
namespace {

static_assert(std::endian::native == std::endian::little, "A store holds little-endian hashes.");

std::uint64_t entry_for(const RunKey& key, Removal removal) {
  const std::uint64_t hash = XXH64(key.name.data(), key.name.size(), key.slot);
  return (hash << 1) | static_cast<std::uint64_t>(removal);
}

}  // namespace

Removals::Removals(std::string_view bytes) : entries_(bytes.size() / sizeof(std::uint64_t)) {
  if (!entries_.empty()) {
    std::memcpy(entries_.data(), bytes.data(), entries_.size() * sizeof(std::uint64_t));
  }
}

time::Day Removals::day_of(const RunKey& key) {
  return time::floor_divide(key.slot, time::seconds_per_day);
}

void Removals::add(std::span<const RunKey> keys, Removal removal) {
  std::vector<std::uint64_t> added;
  added.reserve(keys.size());
  for (const RunKey& key : keys) {
    added.push_back(entry_for(key, removal));
  }
  std::ranges::sort(added);

  std::erase_if(entries_, [&](std::uint64_t entry) {
    return std::ranges::binary_search(added, entry) || std::ranges::binary_search(added, entry ^ 1);
  });
  entries_.insert(entries_.end(), added.begin(), added.end());
  std::ranges::sort(entries_);
}

std::optional<Removal> Removals::find(const RunKey& key) const {
  for (const Removal removal : {Removal::Pruned, Removal::Deleted}) {
    if (std::ranges::binary_search(entries_, entry_for(key, removal))) {
      return removal;
    }
  }
  return std::nullopt;
}

std::string Removals::bytes() const {
  return {reinterpret_cast<const char*>(entries_.data()), entries_.size() * sizeof(std::uint64_t)};
}

}  // namespace pwc::store
