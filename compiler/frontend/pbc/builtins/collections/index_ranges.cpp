#include "compiler/frontend/pbc/builtins/collections/index_ranges.h"

#include <algorithm>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::collections {
namespace {

// The result's `begin` is negative if the range starts before the array.
IndexRange indexes_of_range(Machine& machine, const Range& range, std::int64_t size) {
  const std::int64_t first = range.first.is_nil() ? 0 : pin_position(machine, range.first);
  const std::int64_t begin = counted_from_start(first, size);

  std::int64_t end = size;
  if (!range.last.is_nil()) {
    end = counted_from_start(pin_position(machine, range.last), size);
    end += range.excludes_end ? 0 : 1;
  }
  return {begin, std::max<std::int64_t>(end - begin, 0)};
}

}  // namespace

std::int64_t length_of(const Call& call) {
  return std::ssize(call.receiver<Array>().items(call.machine));
}

std::int64_t pin_position(Machine& machine, const Value& value) {
  const std::int64_t position = machine.witness().pin(expect_number(machine, value));
  return std::clamp(position, -(std::int64_t{1} << 60), std::int64_t{1} << 60);
}

std::int64_t counted_from_start(std::int64_t position, std::int64_t size) {
  return position < 0 ? position + size : position;
}

IndexRange expect_indexes(Machine& machine, const Value& range, std::int64_t size) {
  const IndexRange indexes = indexes_of_range(machine, *range.as<Range>(), size);
  if (indexes.begin < 0) {
    machine.raise("RangeError", inspect(machine, range) + " out of range");
  }
  return indexes;
}

std::optional<IndexRange> indexes_to_read(const Call& call) {
  Machine& machine = call.machine;
  const std::int64_t size = length_of(call);

  const IndexRange asked =
      call.size() == 1 ? indexes_of_range(machine, *call[0].as<Range>(), size)
                       : IndexRange{counted_from_start(pin_position(machine, call[0]), size),
                                    pin_position(machine, call[1])};

  if (asked.begin < 0 || asked.begin > size || asked.length < 0) {
    return std::nullopt;
  }
  return IndexRange{asked.begin, std::min(asked.length, size - asked.begin)};
}

Array& elements_in(const Call& call, IndexRange indexes) {
  spend_on_moving(call.machine, indexes.length);

  const auto begin = call.receiver<Array>().items(call.machine).begin() + indexes.begin;
  return call.machine.array({begin, begin + indexes.length});
}

std::int64_t length_to_take(const Call& call, const char* complaint) {
  Machine& machine = call.machine;

  if (machine.witness().less(call.number(0), 0)) {
    machine.raise("ArgumentError", complaint);
  }
  return machine.witness().pin(machine.algebra().minimum(call.number(0), length_of(call)));
}

}  // namespace pwc::frontend::pbc::collections
