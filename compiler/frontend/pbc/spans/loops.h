// These loops keep a span whole where they can: see symbolic_loop.h.

#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::spans {

// While it lives, the array counts as a stand-in, since a loop is going through a copy of its
// parts.
class ReadOnlyArray {
 public:
  explicit ReadOnlyArray(Array& array)
      : array_(array), was_stand_in_(std::exchange(array.is_stand_in, true)) {}

  ~ReadOnlyArray() { array_.is_stand_in = was_stand_in_; }

  ReadOnlyArray(const ReadOnlyArray&) = delete;
  ReadOnlyArray& operator=(const ReadOnlyArray&) = delete;

 private:
  Array& array_;
  bool was_stand_in_;
};

// Each element is visited, as by `Array#each`. A visit may stand for many elements, so it must keep
// no state of its own: it adds to lists with `push`. `index`, if given, is set before each visit.
void each(Machine& machine, Array& array, const std::function<void(const Value&)>& visit,
          ir::Number* index = nullptr);

// Each n from `first` by `step` is visited in the same way while it has not passed `last`, if how
// many those are depends on the date. If it does not, the result is false and nothing is done.
bool try_counting(Machine& machine, ir::Number first, ir::Number last, std::int64_t step,
                  const std::function<void(ir::Number)>& visit);

}  // namespace pwc::frontend::pbc::spans
