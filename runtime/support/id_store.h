// Entities sit in flat stores and are named by 32-bit ids, a distinct type for each kind.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace pwc::support {

template <class Id>
constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

// References dangle after `add`, so callers hold ids across it.
template <class Id, class T>
class Store {
 public:
  Id add(T item) {
    items_.push_back(std::move(item));
    return static_cast<Id>(items_.size() - 1);
  }

  const T& operator[](Id id) const { return items_[index_of(id)]; }

  T& operator[](Id id) { return items_[index_of(id)]; }

  std::size_t size() const { return items_.size(); }

  auto begin() const { return items_.begin(); }

  auto end() const { return items_.end(); }

 private:
  std::vector<T> items_;
};

// The sequences are short, and share one array.
template <class Id, class T>
class SequenceStore {
 public:
  Id add(std::span<const T> sequence) {
    items_.insert(items_.end(), sequence.begin(), sequence.end());
    starts_.push_back(static_cast<std::uint32_t>(items_.size()));
    return static_cast<Id>(size() - 1);
  }

  std::span<const T> operator[](Id id) const {
    const std::size_t start = starts_[index_of(id)];
    return std::span(items_).subspan(start, starts_[index_of(id) + 1] - start);
  }

  std::size_t size() const { return starts_.size() - 1; }

 private:
  std::vector<T> items_;
  std::vector<std::uint32_t> starts_{0};
};

}  // namespace pwc::support
