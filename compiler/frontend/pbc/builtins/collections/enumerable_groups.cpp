#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::collections {
namespace {

Value enumerable_partition(Call& call) {
  Machine& machine = call.machine;
  Array& passed = machine.array();
  Array& failed = machine.array();

  each_at_once(machine, call.self, [&](const Element& element) {
    push(machine, call.yield({element.value}).is_truthy() ? passed : failed, element.value);
  });
  return pair_of(machine, passed, failed);
}

Value enumerable_group_by(Call& call) {
  Machine& machine = call.machine;
  Hash& groups = machine.hash();

  each_element(machine, call.self, [&](const Element& element) {
    const Value key = call.yield({element.value});

    if (const std::optional<Value> group = groups.find(machine, key)) {
      push(machine, *group->as<Array>(), element.value);
    } else {
      groups.store(machine, key, machine.array({element.value}));
    }
  });
  return groups;
}

Value enumerable_tally(Call& call) {
  Machine& machine = call.machine;
  Hash& counts = call.size() > 0 ? call.hash(0) : machine.hash();

  each_element(machine, call.self, [&](const Element& element) {
    const Value count = counts.find(machine, element.value).value_or(0);
    counts.store(machine, element.value, machine.send(count, "+", {1}));
  });
  return counts;
}

// The size is the argument of `each_slice` or `each_cons`.
std::size_t window_size(const Call& call, const char* complaint) {
  const std::size_t size = count_argument(call, complaint);
  if (size == 0) {
    call.machine.raise("ArgumentError", complaint);
  }
  return size;
}

Value enumerable_each_slice(Call& call) {
  Machine& machine = call.machine;

  const std::size_t size = window_size(call, "invalid slice size");
  if (call.block == nullptr) {
    return enumerator_for(call);
  }

  Array* slice = &machine.array();
  each_element(machine, call.self, [&](const Element& element) {
    push(machine, *slice, element.value);
    if (slice->items(machine).size() == size) {
      call.yield({*std::exchange(slice, &machine.array())});
    }
  });

  if (!slice->is_empty()) {
    call.yield({*slice});
  }
  return call.self;
}

Value enumerable_each_cons(Call& call) {
  Machine& machine = call.machine;

  const std::size_t size = window_size(call, "invalid size");
  if (call.block == nullptr) {
    return enumerator_for(call);
  }

  Array& window = machine.array();
  each_element(machine, call.self, [&](const Element& element) {
    push(machine, window, element.value);
    if (window.items(machine).size() == size) {
      call.yield({copy_of(machine, window)});
      window.items(machine).erase(window.items(machine).begin());
    }
  });
  return call.self;
}

Value enumerable_cycle(Call& call) {
  Machine& machine = call.machine;

  const std::int64_t rounds = call[0].is_nil() ? INT64_MAX : call.integer(0);
  if (rounds <= 0) {
    return {};
  }

  // Only an array is walked more than once. For the others, what they yielded is kept.
  Array& kept = call.self.is<Array>() ? call.receiver<Array>() : machine.array();
  each_element(machine, call.self, [&](const Element& element) {
    if (!call.self.is<Array>()) {
      push(machine, kept, element.value);
    }
    call.yield({element.value});
  });

  for (std::int64_t round = 1; round < rounds && !kept.is_empty(); ++round) {
    each_element(machine, kept, [&](const Element& element) { call.yield({element.value}); });
  }
  return {};
}

// An argument of `zip` may be endless, so its column need only hold the first `size` elements.
Array& zip_column(Machine& machine, const Value& source, std::size_t size) {
  if (Array* array = try_array(machine, source)) {
    return *array;
  }
  if (!machine.responds_to(source, "each")) {
    machine.raise("TypeError", "wrong argument type " + class_name_of(machine, source) +
                                   " (must respond to :each)");
  }

  Array& column = machine.array();
  if (size > 0) {
    each_until(machine, source, [&](const Element& element) {
      push(machine, column, element.value);
      return column.items(machine).size() == size;
    });
  }
  return column;
}

Value enumerable_zip(Call& call) {
  Machine& machine = call.machine;

  std::vector<Array*> columns = {&elements_of(machine, call.self)};
  const std::size_t size = columns.front()->items(machine).size();
  for (const Value& argument : call.arguments) {
    columns.push_back(&zip_column(machine, argument, size));
  }

  Array& rows = machine.array();
  for (std::size_t index = 0; index < size; ++index) {
    Array& row = machine.array();
    for (Array* column : columns) {
      const std::vector<Value>& items = column->items(machine);
      push(machine, row, index < items.size() ? items[index] : Value());
    }

    if (call.block != nullptr) {
      call.yield({row});
    } else {
      push(machine, rows, row);
    }
  }
  return call.block != nullptr ? Value() : rows;
}

// Gathers elements into runs, and yields each run when it ends.
class RunCollector {
 public:
  RunCollector(Machine& machine, Proc& block) : machine_(machine), block_(block) {}

  bool is_open() const { return run_ != nullptr; }

  const Value& latest() const { return run_->items(machine_).back(); }

  void add(const Value& value) {
    if (!is_open()) {
      run_ = &machine_.array();
    }
    push(machine_, *run_, value);
  }

  void close() {
    if (is_open()) {
      Array& run = *std::exchange(run_, nullptr);
      machine_.call(block_, {label ? pair_of(machine_, *label, run) : run});
    }
  }

  // For `chunk`, the label is what the elements of the run have in common.
  std::optional<Value> label;

 private:
  Machine& machine_;
  Proc& block_;
  Array* run_ = nullptr;
};

// An Enumerator of the runs that `place` puts the elements into.
Value enumerate_runs(const Call& call, void (*place)(const Call&, RunCollector&, const Value&)) {
  Enumerator& result = enumerator_for(call);

  result.size = [] { return Value(); };
  result.generator = [call = keep(call, result), place](Proc& block) {
    RunCollector runs(call.machine, block);
    each_element(call.machine, call.self,
                 [&](const Element& element) { place(call, runs, element.value); });
    runs.close();
    return Value();
  };
  return result;
}

void place_by_neighbour(const Call& call, RunCollector& runs, const Value& value) {
  const bool splits_on = call.name == "slice_when";

  if (runs.is_open() && call.yield({runs.latest(), value}).is_truthy() == splits_on) {
    runs.close();
  }
  runs.add(value);
}

Value enumerable_slice_when(Call& call) {
  if (call.block == nullptr) {
    call.machine.raise("ArgumentError", "tried to create Proc object without a block");
  }
  return enumerate_runs(call, place_by_neighbour);
}

void place_by_marker(const Call& call, RunCollector& runs, const Value& value) {
  const bool is_marker = call.block != nullptr ? call.yield({value}).is_truthy()
                                               : is_case_equal(call.machine, call[0], value);

  if (is_marker && call.name == "slice_before") {
    runs.close();
  }
  runs.add(value);
  if (is_marker && call.name == "slice_after") {
    runs.close();
  }
}

Value enumerable_slice_at(Call& call) {
  if (call.block != nullptr && call.size() > 0) {
    call.machine.raise("ArgumentError", "both pattern and block are given");
  }
  if (call.block == nullptr && call.size() == 0) {
    call.machine.raise("ArgumentError", "wrong number of arguments (given 0, expected 1)");
  }
  return enumerate_runs(call, place_by_marker);
}

void place_by_label(const Call& call, RunCollector& runs, const Value& value) {
  Machine& machine = call.machine;

  const Value label = call.yield({value});
  const auto* symbol = label.as<Symbol>();
  const std::string word = symbol != nullptr ? machine.witness().pin(symbol->text) : "";

  if (label.is_nil() || word == "_separator") {
    runs.close();
    return;
  }
  if (word.starts_with('_') && word != "_alone") {
    machine.raise("RuntimeError", "symbols beginning with an underscore are reserved");
  }

  if (word == "_alone" || !runs.is_open() || !runs.label ||
      !is_equal(machine, *runs.label, label)) {
    runs.close();
    runs.label = label;
  }
  runs.add(value);
}

Value enumerable_chunk(Call& call) {
  return enumerate_runs(call, place_by_label);
}

}  // namespace

void add_enumerable_groups(Library& library) {
  library.define_module("Enumerable")
      .methods.add({
          {"partition", enumerable_partition, 0, Trait::Iterates},
          {"group_by", enumerable_group_by, 0, Trait::Iterates},
          {"tally", enumerable_tally, {0, 1}},
          {"each_slice", enumerable_each_slice, 1},
          {"each_cons", enumerable_each_cons, 1},
          {"cycle", enumerable_cycle, {0, 1}, Trait::Iterates},
          {"zip", enumerable_zip, {0, Arity::any}},
          {"slice_when chunk_while", enumerable_slice_when},
          {"slice_before slice_after", enumerable_slice_at, {0, 1}},
          {"chunk", enumerable_chunk, 0, Trait::Iterates},
      });
}

}  // namespace pwc::frontend::pbc::collections
