#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/membership.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::collections {
namespace {

// `wants_shared` chooses between the elements that are in `other` and those that are not.
Array& sifted(Machine& machine, Array& array, Array& other, bool wants_shared) {
  Hash& index = index_of(machine, other);
  Array& result = machine.array();

  each_at_once(machine, array, [&](const Element& element) {
    const std::optional<bool> listed = is_listed(machine, element.value, index);

    if ((listed ? *listed : index.find(machine, element.value).has_value()) == wants_shared) {
      push(machine, result, element.value);
    }
  });
  return result;
}

Array& sifted_by_arguments(const Call& call, bool wants_shared) {
  Array* result = &copy_of(call.machine, call.receiver<Array>());

  for (std::size_t index = 0; index < call.size(); ++index) {
    result = &sifted(call.machine, *result, call.array(index), wants_shared);
  }
  return *result;
}

Value array_difference(Call& call) {
  return sifted_by_arguments(call, false);
}

Value array_intersection(Call& call) {
  Array& shared = sifted_by_arguments(call, true);
  return call.size() == 0 ? shared : call.machine.send(shared, "uniq");
}

Value array_intersects(Call& call) {
  return !sifted_by_arguments(call, true).is_empty();
}

Value array_union(Call& call) {
  Machine& machine = call.machine;

  Array& all = copy_of(machine, call.receiver<Array>());
  for (std::size_t index = 0; index < call.size(); ++index) {
    spans::append(machine, all, call.array(index));
  }
  return machine.send(all, "uniq");
}

Value array_transpose(Call& call) {
  Machine& machine = call.machine;
  Array& columns = machine.array();
  bool is_first = true;

  each_element(machine, call.self, [&](const Element& element) {
    const std::vector<Value>& row = expect_array(machine, element.value).items(machine);

    while (is_first && columns.items(machine).size() < row.size()) {
      push(machine, columns, machine.array());
    }
    is_first = false;

    if (row.size() != columns.items(machine).size()) {
      machine.raise("IndexError", "element size differs (" + std::to_string(row.size()) +
                                      " should be " +
                                      std::to_string(columns.items(machine).size()) + ")");
    }
    for (std::size_t index = 0; index < row.size(); ++index) {
      push(machine, *columns.items(machine)[index].as<Array>(), row[index]);
    }
  });
  return columns;
}

// The finder tries each way to take one element from every pool in turn, in the order of their
// indices.
class CombinationFinder {
 public:
  // A rule says whether an index may follow those picked so far.
  using Rule = std::function<bool(const std::vector<std::size_t>& picked, std::size_t index)>;

  CombinationFinder(Machine& machine, std::vector<Array*> pools, Rule allows)
      : machine_(machine), pools_(std::move(pools)), allows_(std::move(allows)) {}

  void each(const std::function<void(Array&)>& visit) {
    if (picked_.size() == pools_.size()) {
      visit(picked_elements());
      return;
    }

    const Machine::NestingLevel level(machine_);
    for (std::size_t index = 0; index < pools_[picked_.size()]->items(machine_).size(); ++index) {
      spend_on_moving(machine_, picked_.size());

      if (allows_(picked_, index)) {
        picked_.push_back(index);
        each(visit);
        picked_.pop_back();
      }
    }
  }

 private:
  Array& picked_elements() const {
    std::vector<Value> elements;

    for (std::size_t place = 0; place < picked_.size(); ++place) {
      elements.push_back(pools_[place]->items(machine_)[picked_[place]]);
    }
    return machine_.array(std::move(elements));
  }

  Machine& machine_;
  std::vector<Array*> pools_;
  Rule allows_;
  std::vector<std::size_t> picked_;
};

bool allows_any(const std::vector<std::size_t>& /*picked*/, std::size_t /*index*/) {
  return true;
}

Value array_product(Call& call) {
  Machine& machine = call.machine;

  std::vector<Array*> pools = {&elements_of(machine, call.self)};
  for (std::size_t index = 0; index < call.size(); ++index) {
    pools.push_back(&elements_of(machine, call.array(index)));
  }

  Array& rows = machine.array();
  CombinationFinder(machine, pools, allows_any).each([&](Array& row) {
    if (call.block != nullptr) {
      call.yield({row});
    } else {
      push(machine, rows, row);
    }
  });
  return call.block != nullptr ? call.self : rows;
}

// The block gets each choice of the receiver's elements that the rule allows. The call's argument
// says how many to choose.
Value yield_choices(const Call& call, const CombinationFinder::Rule& allows) {
  Machine& machine = call.machine;
  Array& pool = elements_of(machine, call.self);

  const std::int64_t size = call[0].is_nil() ? std::ssize(pool.items(machine)) : call.integer(0);
  if (size < 0 || (size > std::ssize(pool.items(machine)) && !call.name.starts_with("repeated"))) {
    return call.self;
  }

  machine.reserve_elements(size, size);
  CombinationFinder(machine, std::vector(size, &pool), allows).each([&](Array& row) {
    call.yield({row});
  });
  return call.self;
}

Value array_combination(Call& call) {
  const std::int64_t spare = std::ssize(call.receiver<Array>().items(call.machine)) -
                             std::max<std::int64_t>(call.integer(0), 0);

  return yield_choices(call, [spare](const std::vector<std::size_t>& picked, std::size_t index) {
    const bool leaves_enough = static_cast<std::int64_t>(index) <= spare + std::ssize(picked);
    return leaves_enough && (picked.empty() || index > picked.back());
  });
}

Value array_repeated_combination(Call& call) {
  return yield_choices(call, [](const std::vector<std::size_t>& picked, std::size_t index) {
    return picked.empty() || index >= picked.back();
  });
}

Value array_permutation(Call& call) {
  return yield_choices(call, [](const std::vector<std::size_t>& picked, std::size_t index) {
    return std::ranges::find(picked, index) == picked.end();
  });
}

Value array_repeated_permutation(Call& call) {
  return yield_choices(call, allows_any);
}

Value array_bsearch(Call& call) {
  Machine& machine = call.machine;

  const Value indices = machine.make<Range>(0, call.receiver<Array>().items(machine).size(), true);
  const BorrowedBlock test(machine, [&](const Element& index) {
    return call.yield({machine.send(call.self, "at", {index.value})});
  });

  const Value index = machine.send(indices, "bsearch", {}, &test.proc());
  return index.is_nil() || call.name == "bsearch_index" ? index
                                                        : machine.send(call.self, "at", {index});
}

}  // namespace

void add_array_combinations(Library& library) {
  library.define_class("Array").methods.add({
      {"-", array_difference, 1},
      {"difference", array_difference, {0, Arity::any}},
      {"&", array_intersection, 1},
      {"intersection", array_intersection, {0, Arity::any}},
      {"intersect?", array_intersects, 1},
      {"|", array_union, 1},
      {"union", array_union, {0, Arity::any}},
      {"transpose", array_transpose},
      {"product", array_product, {0, Arity::any}},
      {"combination", array_combination, 1, Trait::Iterates},
      {"repeated_combination", array_repeated_combination, 1, Trait::Iterates},
      {"permutation", array_permutation, {0, 1}, Trait::Iterates},
      {"repeated_permutation", array_repeated_permutation, 1, Trait::Iterates},
      {"bsearch bsearch_index", array_bsearch, 0, Trait::Iterates},
  });
}

}  // namespace pwc::frontend::pbc::collections
