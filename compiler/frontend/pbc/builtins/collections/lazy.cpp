#include <algorithm>
#include <functional>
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

// Each run of a step of a lazy pipeline has a state of its own.
struct LazyRun {
  // This call added the step.
  const Call& call;

  // This block is the next step.
  Proc& onward;

  // The index is that of the element at hand.
  std::int64_t index = 0;

  bool has_passed_any = false;
  bool is_finished = false;
  Hash* seen = nullptr;

  void pass(const Value& value) {
    has_passed_any = true;
    call.machine.call(onward, {value});
  }

  void pass(const Element& element) {
    has_passed_any = true;
    call.machine.call(onward, element.is_packed ? element.value.as<Array>()->items(call.machine)
                                                : std::vector{element.value});
  }
};

using LazyStep = void (*)(LazyRun&, const Element&);

// The new lazy Enumerator yields what `step` passes on. Its size is unknown.
Enumerator& add_step(const Call& call, LazyStep step) {
  Enumerator& lazy = enumerator_for(call);

  lazy.size = [] { return Value(); };
  lazy.generator = [call = keep(call, lazy), step](Proc& block) {
    LazyRun run{call, block};

    each_until(call.machine, call.self, [&](const Element& element) {
      step(run, element);
      ++run.index;
      return run.is_finished;
    });
    return Value();
  };
  return lazy;
}

Enumerator& add_step_with_block(const Call& call, LazyStep step) {
  if (call.block == nullptr) {
    call.machine.raise("ArgumentError",
                       "tried to call lazy " + std::string(call.name) + " without a block");
  }
  return add_step(call, step);
}

Value with_same_size(Machine& machine, Enumerator& enumerator) {
  enumerator.size = [&machine, source = enumerator.receiver] {
    return size_if_known(machine, source);
  };
  return enumerator;
}

// The size of `take` or `drop` follows by `rule` from its source's size and its argument.
Value with_size_by(Machine& machine, Enumerator& enumerator, std::int64_t count,
                   Value (*rule)(Machine&, const Value& size, const Value& count)) {
  enumerator.size = [&machine, source = enumerator.receiver, count, rule] {
    const Value size = machine.send(source, "size");
    return size.is_nil() ? size : rule(machine, size, count);
  };
  return enumerator;
}

// One function serves both `lazy` and `eager`.
Value enumerable_lazy(Call& call) {
  Machine& machine = call.machine;
  const bool is_lazy = call.name == "lazy";

  auto& enumerator = machine.make<Enumerator>();
  enumerator.kind = is_lazy ? Enumerator::Kind::Lazy : Enumerator::Kind::Plain;
  enumerator.receiver = call.self;
  enumerator.method = is_lazy ? "" : "each";
  enumerator.generator = [&machine, source = call.self](Proc& block) {
    return machine.send(source, "each", {}, &block);
  };
  return with_same_size(machine, enumerator);
}

Value lazy_itself(Call& call) {
  return call.self;
}

Value lazy_force(Call& call) {
  return elements_of(call.machine, call.self);
}

Value lazy_map(Call& call) {
  const LazyStep step = [](LazyRun& run, const Element& element) {
    run.pass(yield_parts(run.call, element));
  };
  return with_same_size(call.machine, add_step_with_block(call, step));
}

Value lazy_flat_map(Call& call) {
  return add_step_with_block(call, [](LazyRun& run, const Element& element) {
    Machine& machine = run.call.machine;
    const Value value = yield_parts(run.call, element);

    if (value.is<Array>() || machine.responds_to(value, "force")) {
      each_element(machine, value, [&](const Element& inner) { run.pass(inner); });
    } else {
      run.pass(value);
    }
  });
}

Value lazy_select(Call& call) {
  return add_step_with_block(call, [](LazyRun& run, const Element& element) {
    if (run.call.yield({element.value}).is_truthy() == (run.call.name != "reject")) {
      run.pass(element);
    }
  });
}

Value lazy_filter_map(Call& call) {
  return add_step_with_block(call, [](LazyRun& run, const Element& element) {
    if (const Value value = yield_parts(run.call, element); value.is_truthy()) {
      run.pass(value);
    }
  });
}

Value lazy_grep(Call& call) {
  return add_step(call, [](LazyRun& run, const Element& element) {
    const Call& grep = run.call;

    if (is_case_equal(grep.machine, grep[0], element.value) == (grep.name == "grep")) {
      run.pass(grep.block != nullptr ? grep.yield({element.value}) : element.value);
    }
  });
}

Value lazy_compact(Call& call) {
  return add_step(call, [](LazyRun& run, const Element& element) {
    if (!element.value.is_nil()) {
      run.pass(element);
    }
  });
}

Value lazy_uniq(Call& call) {
  return add_step(call, [](LazyRun& run, const Element& element) {
    Machine& machine = run.call.machine;
    const Value key = run.call.block != nullptr ? run.call.yield({element.value}) : element.value;

    if (run.seen == nullptr) {
      run.seen = &machine.hash();
    }
    if (!run.seen->find(machine, key)) {
      run.seen->store(machine, key, true);
      run.pass(element);
    }
  });
}

Value lazy_take(Call& call) {
  const auto count =
      static_cast<std::int64_t>(count_argument(call, "attempt to take negative size"));

  Enumerator& lazy = add_step(call, [](LazyRun& run, const Element& element) {
    run.pass(element);
    run.is_finished = run.index + 1 == run.call.integer(0);
  });
  if (count == 0) {
    lazy.generator = [](Proc& /*block*/) { return Value(); };
  }

  return with_size_by(call.machine, lazy, count,
                      [](Machine& machine, const Value& size, const Value& taken) {
                        return is_less(machine, size, taken) ? size : taken;
                      });
}

Value lazy_drop(Call& call) {
  const auto count =
      static_cast<std::int64_t>(count_argument(call, "attempt to drop negative size"));

  Enumerator& lazy = add_step(call, [](LazyRun& run, const Element& element) {
    if (run.index >= run.call.integer(0)) {
      run.pass(element);
    }
  });

  return with_size_by(
      call.machine, lazy, count, [](Machine& machine, const Value& size, const Value& dropped) {
        return is_less(machine, size, dropped) ? 0 : machine.send(size, "-", {dropped});
      });
}

Value lazy_take_while(Call& call) {
  return add_step_with_block(call, [](LazyRun& run, const Element& element) {
    run.is_finished = !yield_parts(run.call, element).is_truthy();
    if (!run.is_finished) {
      run.pass(element);
    }
  });
}

Value lazy_drop_while(Call& call) {
  return add_step_with_block(call, [](LazyRun& run, const Element& element) {
    if (run.has_passed_any || !yield_parts(run.call, element).is_truthy()) {
      run.pass(element);
    }
  });
}

Value lazy_with_index(Call& call) {
  const LazyStep step = [](LazyRun& run, const Element& element) {
    Machine& machine = run.call.machine;
    const Value index = machine.send(run.call[0].is_nil() ? 0 : run.call[0], "+", {run.index});

    if (run.call.block != nullptr) {
      run.call.yield({element.value, index});
      run.pass(element);
    } else {
      run.pass(pair_of(machine, element.value, index));
    }
  };
  return with_same_size(call.machine, add_step(call, step));
}

Value lazy_zip(Call& call) {
  Machine& machine = call.machine;

  if (call.block != nullptr) {
    return machine.send(machine.send(call.self, "eager"), "zip", call.arguments, call.block);
  }

  const LazyStep step = [](LazyRun& run, const Element& element) {
    Machine& machine = run.call.machine;
    Array& row = machine.array({element.value});

    for (const Value& other : run.call.arguments) {
      const Value head = other.is<Array>() ? other : machine.send(other, "first", {run.index + 1});
      push(machine, row, machine.send(head, "at", {run.index}));
    }
    run.pass(row);
  };
  return with_same_size(machine, add_step(call, step));
}

}  // namespace

void add_lazy(Library& library) {
  library.define_module("Enumerable").methods.add({{"lazy", enumerable_lazy}});

  BuiltinClass& lazy = library.define_class("Enumerator::Lazy");
  lazy.parent = "Enumerator";
  lazy.class_methods.refuse("new", "use `Enumerator.new { ... }.lazy`");

  lazy.methods.add({
      {"lazy", lazy_itself},
      {"eager", enumerable_lazy},
      {"force", lazy_force},
      {"map collect", lazy_map},
      {"flat_map collect_concat", lazy_flat_map},
      {"select filter find_all reject", lazy_select},
      {"filter_map", lazy_filter_map},
      {"grep grep_v", lazy_grep, 1},
      {"compact", lazy_compact},
      {"uniq", lazy_uniq},
      {"take", lazy_take, 1},
      {"drop", lazy_drop, 1},
      {"take_while", lazy_take_while},
      {"drop_while", lazy_drop_while},
      {"with_index each_with_index", lazy_with_index, {0, 1}},
      {"zip", lazy_zip, {0, Arity::any}},
  });
}

}  // namespace pwc::frontend::pbc::collections
