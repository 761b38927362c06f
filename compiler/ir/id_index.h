#pragma once

#include <cstddef>
#include <cstdint>

#include <absl/container/flat_hash_set.h>

namespace pwc::ir {

// An index finds the id of a value that lives in a store, and keeps no second copy of the value.
template <class Id>
class IdIndex {
 public:
  // `is_it(id)` says whether an id stands for the value, and `add()` stores it.
  template <class IsIt, class Add>
  Id find_or_add(std::size_t hash, IsIt is_it, Add add) {
    const Wanted<IsIt> wanted{static_cast<std::uint32_t>(hash), is_it};
    if (const auto found = entries_.find(wanted); found != entries_.end()) {
      return found->id;
    }

    const Id id = add();
    entries_.insert(Entry{wanted.hash, id});
    return id;
  }

 private:
  // The hash is kept so that growing the table reads no value.
  struct Entry {
    std::uint32_t hash = 0;
    Id id{};
  };

  template <class IsIt>
  struct Wanted {
    std::uint32_t hash = 0;
    IsIt is_it;
  };

  struct Hash {
    using is_transparent = void;

    std::size_t operator()(const auto& key) const { return key.hash; }
  };

  struct Equal {
    using is_transparent = void;

    bool operator()(const Entry& left, const Entry& right) const { return left.id == right.id; }

    template <class IsIt>
    bool operator()(const Entry& entry, const Wanted<IsIt>& wanted) const {
      return entry.hash == wanted.hash && wanted.is_it(entry.id);
    }
  };

  absl::flat_hash_set<Entry, Hash, Equal> entries_;
};

}  // namespace pwc::ir
