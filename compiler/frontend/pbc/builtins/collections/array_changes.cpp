#include <algorithm>
#include <functional>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/tables.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/spans.h"
#include "compiler/frontend/pbc/ruby/sweep.h"

namespace pwc::frontend::pbc::collections {
namespace {

Array& array_to_change(const Call& call) {
  auto& array = call.receiver<Array>();
  call.machine.will_change(array);
  return array;
}

// Moves the parts of `fresh`, which nothing else refers to, into the receiver.
Value take_over(const Call& call, Array& fresh) {
  Array& array = array_to_change(call);

  array.parts = std::move(fresh.parts);
  array.may_have_spans = fresh.may_have_spans;
  return array;
}

Value add_parts(const Call& call, const std::vector<Value>& parts) {
  Machine& machine = call.machine;
  auto& array = call.receiver<Array>();

  if (Sweep* sweep = sweep_over(machine, array.serial)) {
    for (const Value& part : parts) {
      sweep->push(array, part);
    }
    return array;
  }

  machine.will_change(array);
  for (const Value& part : parts) {
    push(machine, array, part);
  }
  return array;
}

Value array_push(Call& call) {
  return add_parts(call, call.arguments);
}

Value array_unshift(Call& call) {
  std::vector<Value>& parts = array_to_change(call).parts;

  call.machine.reserve_elements(parts.size() + call.size(), call.size());
  spend_on_moving(call.machine, parts.size());
  parts.insert(parts.begin(), call.arguments.begin(), call.arguments.end());
  return call.self;
}

Value array_concat(Call& call) {
  Machine& machine = call.machine;

  // An argument may be the receiver, which must count as it was.
  Array& added = machine.array();
  for (std::size_t index = 0; index < call.size(); ++index) {
    spans::append(machine, added, call.array(index));
  }

  return add_parts(call, added.parts);
}

Value array_replace(Call& call) {
  return take_over(call, copy_of(call.machine, call.array(0)));
}

Value array_clear(Call& call) {
  return take_over(call, call.machine.array());
}

// What the method of the same name without the `!` gives.
Array& unchanged_result(const Call& call) {
  array_to_change(call);

  const std::string_view name = call.name.substr(0, call.name.size() - 1);
  const Value result = call.machine.send(call.self, name, call.arguments, call.block);
  return copy_of(call.machine, expect_array(call.machine, result));
}

Value array_rearrange(Call& call) {
  return take_over(call, unchanged_result(call));
}

// nil if nothing was removed.
Value array_thin_out(Call& call) {
  Machine& machine = call.machine;
  Array& result = unchanged_result(call);

  const ir::Number size = spans::size(machine, call.receiver<Array>());
  return machine.witness().equal(size, spans::size(machine, result)) ? Value()
                                                                     : take_over(call, result);
}

bool is_or_spreads_array(const Value& part) {
  const auto* spread = part.as<Spread>();
  return spread != nullptr ? std::ranges::any_of(possible_values(*spread), is_or_spreads_array)
                           : part.is<Array>();
}

Value array_flatten_in_place(Call& call) {
  Array& result = unchanged_result(call);

  const bool is_nested =
      std::ranges::any_of(spans::parts(call.receiver<Array>()), is_or_spreads_array);
  const bool goes_deeper = call[0].is_nil() || call.integer(0) != 0;
  return is_nested && goes_deeper ? take_over(call, result) : Value();
}

Value array_map_in_place(Call& call) {
  Machine& machine = call.machine;
  Array& array = array_to_change(call);

  for (std::size_t index = 0; index < array.items(machine).size(); ++index) {
    const Value value = call.yield({array.parts[index]});
    machine.send(array, "[]=", {index, value});
  }
  return array;
}

// Removes elements in one pass. A block can end it at any point, so it is the destructor that
// closes the gap between the elements kept and those not yet seen.
class Sieve {
 public:
  explicit Sieve(const Call& call) : machine_(call.machine), array_(array_to_change(call)) {}

  ~Sieve() {
    std::vector<Value>& parts = array_.parts;
    parts.erase(parts.begin() + std::min(kept_, std::ssize(parts)),
                parts.begin() + std::min(seen_, std::ssize(parts)));
  }

  Sieve(const Sieve&) = delete;
  Sieve& operator=(const Sieve&) = delete;

  // Whether any were removed.
  bool remove_if(const std::function<bool(const Value&)>& is_unwanted) {
    for (; seen_ < std::ssize(array_.items(machine_)); ++seen_) {
      machine_.spend(1);

      const Value element = array_.parts[seen_];
      if (!is_unwanted(element) && kept_ < std::ssize(array_.items(machine_))) {
        array_.parts[kept_++] = element;
      }
    }
    return kept_ != seen_;
  }

 private:
  Machine& machine_;
  Array& array_;
  std::ptrdiff_t kept_ = 0;
  std::ptrdiff_t seen_ = 0;
};

Value array_filter_in_place(Call& call) {
  const bool removes_on = call.name == "reject!" || call.name == "delete_if";

  const bool is_changed = Sieve(call).remove_if(
      [&](const Value& element) { return call.yield({element}).is_truthy() == removes_on; });
  return is_changed || !call.name.ends_with('!') ? call.self : Value();
}

Value array_delete(Call& call) {
  Value found;

  const bool is_found = Sieve(call).remove_if([&](const Value& element) {
    const bool is_match = is_equal(call.machine, element, call[0]);
    found = is_match ? element : found;
    return is_match;
  });
  return is_found || call.block == nullptr ? found : call.yield({call[0]});
}

}  // namespace

void add_array_changes(Library& library) {
  library.define_class("Array").methods.add({
      {"<<", array_push, 1},
      {"push append", array_push, {0, Arity::any}},
      {"unshift prepend", array_unshift, {0, Arity::any}},
      {"concat", array_concat, {0, Arity::any}},
      {"replace", array_replace, 1},
      {"clear", array_clear},
      {"reverse! sort!", array_rearrange},
      {"sort_by!", array_rearrange, 0, Trait::Iterates},
      {"rotate!", array_rearrange, {0, 1}},
      {"compact! uniq!", array_thin_out},
      {"flatten!", array_flatten_in_place, {0, 1}},
      {"map! collect!", array_map_in_place, 0, Trait::Iterates},
      {"select! filter! keep_if reject! delete_if", array_filter_in_place, 0, Trait::Iterates},
      {"delete", array_delete, 1},
  });
}

}  // namespace pwc::frontend::pbc::collections
