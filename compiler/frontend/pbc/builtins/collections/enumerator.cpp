#include "compiler/frontend/pbc/builtins/collections/enumerator.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/builtins/collections/progressions.h"
#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/loops.h"

namespace pwc::frontend::pbc::collections {
namespace {

using Kind = Enumerator::Kind;

// `names` has a space before and after each.
bool is_among(std::string_view names, const std::string& name) {
  return names.find(" " + name + " ") != std::string_view::npos;
}

// An Enumerator keeps its call, so the call counts against the budgets.
void reserve_call(Machine& machine, std::string_view method, const std::vector<Value>& arguments) {
  machine.reserve_bytes(method.size(), method.size());
  machine.reserve_elements(arguments.size(), arguments.size());
}

Value object_enum_for(Call& call) {
  Machine& machine = call.machine;
  const std::string method = call.size() > 0 ? call.word(0) : "each";

  Call waiting = call;
  waiting.name = method;
  if (call.size() > 0) {
    waiting.arguments.erase(waiting.arguments.begin());
  }

  Enumerator& enumerator = enumerator_for(waiting);
  const std::optional<Method> target = machine.find_method(call.self, method);

  if (call.block != nullptr) {
    enumerator.size = [&machine, &enumerator, block = call.block] {
      return machine.call(*block, enumerator.arguments);
    };
  } else if (call.name == "to_enum" || !target || target->builtin == nullptr) {
    enumerator.size = [] { return Value(); };
  }
  return enumerator;
}

// The block of `Enumerator.new` hands its elements to a yielder.
struct EnumeratorYielder final : Object {
  explicit EnumeratorYielder(Proc& its_block) : block(its_block) {}

  std::string_view class_name() const override { return "Enumerator::Yielder"; }

  Proc& block;
};

Value yielder_yield(Call& call) {
  const Value result = call.machine.call(call.receiver<EnumeratorYielder>().block, call.arguments);
  return call.name == "<<" ? call.self : result;
}

Value yielder_to_proc(Call& call) {
  return call.receiver<EnumeratorYielder>().block;
}

Proc& generating_block(const Call& call) {
  if (call.block == nullptr) {
    call.machine.raise("ArgumentError", "no block given");
  }
  return *call.block;
}

Value enumerator_new(Call& call) {
  Machine& machine = call.machine;
  auto& enumerator = machine.make<Enumerator>();

  enumerator.generator = [&machine, &body = generating_block(call)](Proc& block) {
    return machine.call(body, {machine.make<EnumeratorYielder>(block)});
  };
  enumerator.size = [&machine, size = call[0]] {
    return size.is<Proc>() ? machine.send(size, "call") : size;
  };
  return enumerator;
}

// The result is empty if the producer raises StopIteration.
std::optional<Value> produce(Machine& machine, const Enumerator& enumerator,
                             const std::vector<Value>& earlier) {
  try {
    return enumerator.producer(earlier);
  } catch (const RubyError& error) {
    if (!machine.is_a(error.exception, machine.builtin_class("StopIteration"))) {
      throw;
    }
    return std::nullopt;
  }
}

Value enumerator_produce(Call& call) {
  Machine& machine = call.machine;
  auto& enumerator = machine.make<Enumerator>();

  enumerator.producer = [&machine, &body = generating_block(call),
                         start = call.arguments](const std::vector<Value>& earlier) {
    if (earlier.empty()) {
      return start.empty() ? machine.call(body, {Value()}) : start.front();
    }
    return machine.call(body, {earlier.back()});
  };

  enumerator.generator = [&machine, &enumerator](Proc& block) {
    std::vector<Value> latest;
    while (const std::optional<Value> element = produce(machine, enumerator, latest)) {
      machine.spend(1);
      latest = {*element};
      machine.call(block, latest);
    }
    return latest.empty() ? Value() : latest.front();
  };

  enumerator.size = [] { return Value(Float::of(HUGE_VAL)); };
  return enumerator;
}

Value enumerable_chain(Call& call) {
  Machine& machine = call.machine;

  Array& sources = machine.array(call.arguments);
  sources.items(machine).insert(sources.items(machine).begin(), call.self);

  auto& chain = machine.make<Enumerator>();
  chain.kind = Kind::Chain;
  chain.receiver = sources;

  chain.generator = [&machine, &chain, &sources](Proc& block) -> Value {
    for (const Value& source : sources.items(machine)) {
      machine.send(source, "each", {}, &block);
    }
    return chain;
  };

  chain.size = [&machine, &sources] {
    Value total = 0;
    for (const Value& source : sources.items(machine)) {
      const Value size = size_if_known(machine, source);
      if (!size.is<Integer>()) {
        return size;
      }
      total = machine.send(total, "+", {size});
    }
    return total;
  };
  return chain;
}

Value enumerator_each(Call& call) {
  if (call.block == nullptr) {
    return call.self;
  }
  return enumerate(call.machine, call.receiver<Enumerator>(), *call.block);
}

// Only `span.map.with_index` and `span.each.with_index` qualify. Any other Enumerator gives
// nothing.
std::optional<Value> try_numbering_span(Call& call) {
  Machine& machine = call.machine;
  const auto& enumerator = call.receiver<Enumerator>();
  const bool is_map = enumerator.method == "map" || enumerator.method == "collect";

  Array* span =
      is_map || !enumerator.receiver.is<Enumerator>() ? as_span(machine, call.self) : nullptr;
  if (span == nullptr) {
    return std::nullopt;
  }

  const ir::Number start = call[0].is_nil() ? 0 : call.number(0);
  Array& results = machine.array();
  ir::Number position;

  const auto yield = [&](const Value& value) {
    const Value index = machine.send(position, "+", {start});
    if (is_map) {
      push(machine, results, call.yield({value, index}));
    } else {
      call.yield_for_effect({value, index});
    }
  };
  spans::each(machine, *span, yield, &position);
  return is_map ? results : enumerator.receiver;
}

Value enumerator_with_index(Call& call) {
  if (const std::optional<Value> result = try_numbering_span(call)) {
    return *result;
  }

  Machine& machine = call.machine;
  Value index = call[0].is_nil() ? 0 : call.number(0);

  const BorrowedBlock block(machine, [&](const Element& element) {
    return call.yield({element.value, std::exchange(index, machine.send(index, "+", {1}))});
  });
  return enumerate(machine, call.receiver<Enumerator>(), block.proc());
}

Value enumerator_with_object(Call& call) {
  const BorrowedBlock block(call.machine, [&](const Element& element) {
    return call.yield({element.value, call[0]});
  });

  enumerate(call.machine, call.receiver<Enumerator>(), block.proc());
  return call[0];
}

// The method is `each_slice`, `each_cons` or `cycle`, and its receiver has `size` elements.
Value size_of_regrouped(Machine& machine, const Enumerator& enumerator, const Value& size) {
  const Value argument = enumerator.arguments.empty() ? Value() : enumerator.arguments.front();

  if (!size.is<Integer>() || is_equal(machine, size, 0)) {
    return size;
  }
  if (argument.is_nil()) {
    return Float::of(HUGE_VAL);
  }

  ir::Algebra& algebra = machine.algebra();
  const ir::Number count = algebra.maximum(expect_number(machine, argument), 0);
  const ir::Number last = algebra.subtract(*size.as<Integer>(), 1);

  if (enumerator.method == "each_slice") {
    return algebra.add(algebra.divide(last, count), 1);
  }
  if (enumerator.method == "each_cons") {
    return algebra.maximum(algebra.add(algebra.subtract(last, count), 2), 0);
  }
  return machine.send(size, "*", {count});
}

Value enumerator_size(Call& call) {
  constexpr std::string_view one_for_each =
      " each each_pair each_key each_value each_index each_entry each_char reverse_each "
      "each_with_index each_with_object with_index with_object map collect map! collect! flat_map "
      "collect_concat filter_map select filter find_all reject select! filter! reject! keep_if "
      "delete_if partition group_by sort_by sort_by! min_by max_by minmax_by transform_keys "
      "transform_keys! transform_values transform_values! ";

  Machine& machine = call.machine;
  const auto& enumerator = call.receiver<Enumerator>();
  const std::string& method = enumerator.method;

  if (const std::optional<Progression> count = as_progression(machine, call.self)) {
    return count->is_of_dates ? Value() : spans::size_of(machine, *count);
  }
  if (enumerator.size) {
    return enumerator.size();
  }

  if (is_among(one_for_each, method)) {
    return size_if_known(machine, enumerator.receiver);
  }
  if (is_among(" each_slice each_cons cycle ", method)) {
    return size_of_regrouped(machine, enumerator, size_if_known(machine, enumerator.receiver));
  }
  if (is_among(" find detect find_index index rindex take_while drop_while each_line ", method)) {
    return {};
  }
  if (method == "loop") {
    return Float::of(HUGE_VAL);
  }

  // These merely count, so walking them has no effects.
  if (is_among(" step combination permutation repeated_combination repeated_permutation each_byte ",
               method)) {
    return machine.send(call.self, "count");
  }
  machine.refuse("pwc does not know the size of an Enumerator of `" + method + "`", "use `count`");
}

// The method and its arguments are written as `inspect` shows them.
ir::Text describe_call(Machine& machine, const Enumerator& enumerator) {
  ir::Text text = enumerator.method;
  const char* separator = "(";

  for (const Value& argument : enumerator.arguments) {
    if (!enumerator.has_keywords || &argument != &enumerator.arguments.back()) {
      append_text(machine, text, std::exchange(separator, ", ") + inspect(machine, argument));
      continue;
    }

    each_entry(machine, *argument.as<Hash>(), [&](const Value& key, const Value& value) {
      append_text(machine, text, std::exchange(separator, ", ") + to_text(machine, key));
      append_text(machine, text, ": " + inspect(machine, value));
    });
  }
  return enumerator.arguments.empty() ? text : text + ")";
}

Value enumerator_inspect(Call& call) {
  Machine& machine = call.machine;
  const auto& enumerator = call.receiver<Enumerator>();

  if (enumerator.receiver.is_nil()) {
    machine.refuse("Ruby shows this Enumerator by its address, which pwc does not have",
                   "use `to_a` or `first(n)`");
  }

  ir::Text text = inspect(machine, enumerator.receiver);
  if (enumerator.kind == Kind::Arithmetic) {
    text = enumerator.receiver.is<Range>() ? "(" + text + ")" : text;
    return machine.string("(" + text + "." + describe_call(machine, enumerator) + ")");
  }

  if (!enumerator.method.empty()) {
    text.append(":" + describe_call(machine, enumerator));
  }
  return machine.string("#<" + std::string(enumerator.class_name()) + ": " + text + ">");
}

Value enumerator_copy(Call& call) {
  const auto& original = call.receiver<Enumerator>();

  if (!original.reached.empty()) {
    call.machine.raise("TypeError", "can't copy execution context");
  }

  reserve_call(call.machine, original.method, original.arguments);
  auto& copy = call.machine.make<Enumerator>(original);
  copy.is_frozen = false;
  return finish_copy(call, copy);
}

Value sequence_last(Call& call) {
  Machine& machine = call.machine;
  return machine.send(machine.send(call.self, "to_a"), "last", call.arguments);
}

void add_kinds_of_enumerator(Library& library) {
  library.define_class("Enumerator::Chain").parent = "Enumerator";

  BuiltinClass& sequence = library.define_class("Enumerator::ArithmeticSequence");
  sequence.parent = "Enumerator";
  sequence.methods.add({{"last", sequence_last, {0, 1}}});
  sequence.methods.refuse("begin end step exclude_end? == === eql?",
                          "use `first`, `last` or `to_a`");

  library.define_class("Enumerator::Yielder")
      .methods.add({
          {"<<", yielder_yield, 1},
          {"yield", yielder_yield, {0, Arity::any}},
          {"to_proc", yielder_to_proc},
      });
}

}  // namespace

std::string_view Enumerator::class_name() const {
  switch (kind) {
    case Kind::Arithmetic:
      return "Enumerator::ArithmeticSequence";
    case Kind::Chain:
      return "Enumerator::Chain";
    case Kind::Lazy:
      return "Enumerator::Lazy";
    default:
      return "Enumerator";
  }
}

Enumerator& enumerator_for(const Call& call) {
  reserve_call(call.machine, call.name, call.arguments);

  auto& enumerator = call.machine.make<Enumerator>();
  enumerator.receiver = call.self;
  enumerator.method = call.name;
  enumerator.arguments = call.arguments;
  enumerator.has_keywords = call.has_keywords;

  const auto* range = call.self.as<Range>();
  const auto* source = call.self.as<Enumerator>();

  if (call.name == "step" || call.name == "%") {
    const bool is_arithmetic = numbers::is_number(range != nullptr ? range->first : call.self);
    enumerator.kind = is_arithmetic ? Kind::Arithmetic : Kind::Plain;
  } else if (source != nullptr && source->kind == Kind::Lazy) {
    enumerator.kind = Kind::Lazy;
  }
  return enumerator;
}

Value size_if_known(Machine& machine, const Value& source) {
  return machine.responds_to(source, "size") ? machine.send(source, "size") : Value();
}

Call keep(const Call& call, const Enumerator& enumerator) {
  Call kept = call;
  kept.name = enumerator.method;
  return kept;
}

Value enumerate(Machine& machine, const Enumerator& enumerator, Proc& block) {
  if (enumerator.generator) {
    return enumerator.generator(block);
  }

  Call call{machine, enumerator.receiver,    enumerator.method, enumerator.arguments,
            &block,  enumerator.has_keywords};
  return machine.send(call);
}

void add_enumerator(Library& library) {
  library.define_class("Object").methods.add({
      {"enum_for to_enum", object_enum_for, {0, Arity::any}},
  });
  library.define_module("Enumerable").methods.add({{"chain", enumerable_chain, {0, Arity::any}}});

  BuiltinClass& enumerator = library.define_class("Enumerator");
  enumerator.includes.emplace_back("Enumerable");

  enumerator.class_methods.add({
      {"new", enumerator_new, {0, 1}},
      {"produce", enumerator_produce, {0, 1}},
  });

  enumerator.methods.add({
      {"each", enumerator_each},
      {"with_index", enumerator_with_index, {0, 1}, Trait::Iterates},
      {"each_with_index", enumerator_with_index, 0, Trait::Iterates},
      {"with_object each_with_object", enumerator_with_object, 1, Trait::Iterates},
      {"+", enumerable_chain, 1},
      {"size", enumerator_size},
      {"inspect", enumerator_inspect},
      {"dup clone", enumerator_copy, {0, 1}},
  });

  add_kinds_of_enumerator(library);
}

}  // namespace pwc::frontend::pbc::collections
