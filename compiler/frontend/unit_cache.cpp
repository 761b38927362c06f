#include "compiler/frontend/unit_cache.h"

#include <utility>

namespace pwc::frontend {

std::shared_ptr<const UnitCache::Entry> UnitCache::find(const Key& key,
                                                        const source::Files& files) {
  std::unique_lock lock(mutex_);
  const auto slot = slots_.find(key);
  if (slot == slots_.end()) {
    return nullptr;
  }

  slot->second.is_used = true;
  std::shared_ptr<const Entry> entry = slot->second.entry;
  lock.unlock();

  return files.is_current(entry->reads) ? entry : nullptr;
}

void UnitCache::keep(Key key, Entry entry) {
  Slot slot{std::make_shared<const Entry>(std::move(entry))};

  const std::lock_guard lock(mutex_);
  slots_.insert_or_assign(std::move(key), std::move(slot));
}

void UnitCache::drop_unused() {
  const std::lock_guard lock(mutex_);
  std::erase_if(slots_, [](const auto& slot) { return !slot.second.is_used; });

  for (auto& [key, slot] : slots_) {
    slot.is_used = false;
  }
}

}  // namespace pwc::frontend
