#include "compiler/frontend/pbc/builtins/collections/iteration.h"

#include <utility>

#include <absl/cleanup/cleanup.h>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/builtins/collections/progressions.h"
#include "compiler/frontend/pbc/spans/loops.h"
#include "compiler/frontend/pbc/spans/scope.h"

namespace pwc::frontend::pbc::collections {
namespace {

// Throwing this leaves the `each` that `owner` started, through any others within it.
struct WalkStopped {
  const void* owner;
};

// The count covers the copies of all the hashes that are being walked, one within another.
thread_local std::size_t entries_in_walks = 0;

bool walk_array(Machine& machine, Array& array,
                const std::function<bool(const Element&)>& is_done) {
  for (std::size_t index = 0; index < array.items(machine).size(); ++index) {
    machine.spend(1);
    if (is_done({array.items(machine)[index]})) {
      return true;
    }
  }
  return false;
}

bool walk_by_each(Machine& machine, const Value& source,
                  const std::function<bool(const Element&)>& is_done) {
  const Machine::NestingLevel level(machine);

  const BorrowedBlock block(machine, [&](const Element& element) {
    if (is_done(element)) {
      throw WalkStopped{&level};
    }
    return Value();
  });

  try {
    machine.send(source, "each", {}, &block.proc());
  } catch (const WalkStopped& stop) {
    if (stop.owner != &level) {
      throw;
    }
    return true;
  }
  return false;
}

// The result is the span of `span.each_with_index`, and null for any other source.
Array* span_with_index(Machine& machine, const Value& source) {
  const auto* enumerator = source.as<Enumerator>();
  const bool is_numbering =
      enumerator != nullptr && !enumerator->generator && enumerator->method == "each_with_index";
  return is_numbering ? as_span(machine, enumerator->receiver) : nullptr;
}

Value refuse_late_call(Call& call) {
  call.machine.refuse("a block that `each` was given is called after `each` has returned");
}

}  // namespace

Element pack(Machine& machine, const std::vector<Value>& values) {
  if (values.size() > 1) {
    return {machine.array(values), true};
  }
  return {values.empty() ? Value() : values.front()};
}

void each_element(Machine& machine, const Value& source,
                  const std::function<void(const Element&)>& visit) {
  each_until(machine, source, [&](const Element& element) {
    visit(element);
    return false;
  });
}

void each_at_once(Machine& machine, const Value& source,
                  const std::function<void(const Element&)>& visit) {
  if (Array* span = as_span(machine, source)) {
    spans::each(machine, *span, [&](const Value& value) { visit({value}); });
  } else if (Array* numbered = span_with_index(machine, source)) {
    ir::Number index;
    spans::each(
        machine, *numbered,
        [&](const Value& value) {
          visit(pack(machine, {value, index}));
        },
        &index);
  } else {
    each_element(machine, source, visit);
  }
}

bool each_until(Machine& machine, const Value& source,
                const std::function<bool(const Element&)>& is_done) {
  if (auto* array = source.as<Array>()) {
    return walk_array(machine, *array, is_done);
  }
  return walk_by_each(machine, source, is_done);
}

bool find_at_once(Machine& machine, const Value& source,
                  const std::function<bool(const Element&)>& is_done, ir::Number* index) {
  // A range that cannot stay a span is not made into a list, since few of its elements may be
  // needed.
  Array* span =
      source.is<Array>() || spans::can_run_at_once(machine) ? as_span(machine, source) : nullptr;
  if (span == nullptr) {
    std::int64_t seen = 0;

    return each_until(machine, source, [&](const Element& element) {
      if (index != nullptr) {
        *index = seen++;
      }
      return is_done(element);
    });
  }

  const std::uint32_t serial = machine.next_serial();
  const auto visit = [&](const Value& value) {
    if (is_done({value})) {
      machine.will_change(serial);
      throw WalkStopped{&serial};
    }
  };

  try {
    spans::each(machine, *span, visit, index);
  } catch (const WalkStopped& stop) {
    if (stop.owner != &serial) {
      throw;
    }
    return true;
  }
  return false;
}

void each_entry(Machine& machine, Hash& hash,
                const std::function<void(const Value& key, const Value& value)>& visit) {
  const std::size_t outer_entries = entries_in_walks;
  const absl::Cleanup release = [&] { entries_in_walks = outer_entries; };

  entries_in_walks += hash.entries().size();
  machine.reserve_elements(entries_in_walks, 0);

  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `visit` may change the hash.
  const std::vector<Hash::Entry> entries = hash.entries();
  spend_on_moving(machine, entries.size());

  for (std::size_t index = 0; index < entries.size(); ++index) {
    machine.spend(1);

    const Value& key = entries[index].key;
    const std::size_t size = hash.entries().size();
    const std::optional<Value> value =
        size == entries.size() ? hash.entries()[index].value : hash.find(machine, key);
    if (!value) {
      continue;
    }

    visit(key, *value);
    if (hash.entries().size() > size) {
      machine.raise("RuntimeError", "can't add a new key into hash during iteration");
    }
  }
}

Array& elements_of(Machine& machine, const Value& source) {
  Array& result = machine.array();
  each_element(machine, source,
               [&](const Element& element) { push(machine, result, element.value); });
  return result;
}

Value yield_parts(const Call& call, const Element& element) {
  if (element.is_packed) {
    return call.yield(element.value.as<Array>()->items(call.machine));
  }
  return call.yield({element.value});
}

BorrowedBlock::BorrowedBlock(Machine& machine, std::function<Value(const Element&)> code)
    : code_(std::move(code)), proc_(machine.native([this](Call& call) {
        // The code keeps state of its own, so it cannot be run once for a whole span.
        call.machine.will_change(proc_.serial);

        call.machine.spend(1);
        return code_(pack(call.machine, call.arguments));
      })) {}

BorrowedBlock::~BorrowedBlock() {
  proc_.native = refuse_late_call;
}

}  // namespace pwc::frontend::pbc::collections
