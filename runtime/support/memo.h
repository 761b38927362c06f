#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace pwc::support {

// A memo keeps the results of a function for any number of threads. A value must follow from its
// key alone, so that nobody can tell who asked first.
template <class Key, class Value>
class Memo {
 public:
  // It forgets all its values when it has more than `capacity`.
  explicit Memo(std::size_t capacity = SIZE_MAX) : capacity_(capacity) {}

  // The first to ask calls `make`, and the others wait for it. If it throws, the next one tries.
  template <class Make>
  std::shared_ptr<const Value> get(const auto& key, Make make) {
    const std::shared_ptr<Slot> slot = slot_for(key);

    const std::lock_guard lock(slot->mutex);
    if (!slot->value) {
      slot->value = std::make_shared<const Value>(make());
    }
    return slot->value;
  }

  // The result is null if no value has been made for the key.
  std::shared_ptr<const Value> find(const auto& key) const {
    std::unique_lock all(mutex_);
    const auto known = slots_.find(key);
    if (known == slots_.end()) {
      return nullptr;
    }

    const std::shared_ptr<Slot> slot = known->second;
    all.unlock();

    const std::lock_guard lock(slot->mutex);
    return slot->value;
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const Value> value;
  };

  std::shared_ptr<Slot> slot_for(const auto& key) {
    const std::lock_guard lock(mutex_);
    if (const auto known = slots_.find(key); known != slots_.end()) {
      return known->second;
    }

    if (slots_.size() > capacity_) {
      slots_.clear();
    }
    return slots_.emplace(key, std::make_shared<Slot>()).first->second;
  }

  std::size_t capacity_;
  mutable std::mutex mutex_;
  std::map<Key, std::shared_ptr<Slot>, std::less<>> slots_;
};

}  // namespace pwc::support
