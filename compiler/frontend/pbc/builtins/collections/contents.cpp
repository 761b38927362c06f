#include "compiler/frontend/pbc/builtins/collections/contents.h"

#include <set>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/ruby/gaps.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/unset.h"

namespace pwc::frontend::pbc::collections {
namespace {

// The set follows the call stack, so it is empty between evaluations.
thread_local std::set<std::pair<const Object*, const Object*>> open_visits;

}  // namespace

Array& copy_of(Machine& machine, const Array& array) {
  Array& copy = machine.array();
  spans::append(machine, copy, array);
  return copy;
}

Hash& entries_of(Machine& machine, const Hash& hash) {
  Hash& copy = machine.hash();

  for (const Hash::Entry& entry : std::vector(hash.entries())) {
    machine.spend(1);
    copy.store(machine, entry.key, entry.value);
  }
  return copy;
}

Hash& copy_of(Machine& machine, const Hash& hash) {
  Hash& copy = entries_of(machine, hash);
  copy.default_value = hash.default_value;
  copy.default_proc = hash.default_proc;
  return copy;
}

Hash& index_of(Machine& machine, const Value& source) {
  Hash& index = machine.hash();
  each_element(machine, source,
               [&](const Element& element) { index.store(machine, element.value, true); });
  return index;
}

Array& pair_of(Machine& machine, const Value& first, const Value& second) {
  return machine.array({first, second});
}

Value value_or_default(Machine& machine, Hash& hash, const Value& key) {
  if (const std::optional<Value> value = hash.find(machine, key)) {
    return *value;
  }
  if (auto* proc = hash.default_proc.as<Proc>()) {
    return machine.call(*proc, {hash, key});
  }
  return hash.default_value.is_nil() && cause_of(hash.default_value) == nullptr
             ? gap_for_key(machine, hash, key)
             : hash.default_value;
}

void spend_on_moving(Machine& machine, std::size_t elements) {
  machine.spend(static_cast<std::int64_t>(1 + elements / 16));
}

Array* try_array(Machine& machine, const Value& value) {
  if (value.is<Instance>() && machine.responds_to(value, "to_ary")) {
    return machine.send(value, "to_ary").as<Array>();
  }
  return value.as<Array>();
}

std::size_t count_argument(const Call& call, const char* complaint) {
  const std::int64_t count = call.integer(0);
  if (count < 0) {
    call.machine.raise("ArgumentError", complaint);
  }
  return static_cast<std::size_t>(count);
}

Value dig_further(const Call& call, const Value& value) {
  Machine& machine = call.machine;

  if (call.size() == 1 || value.is_nil()) {
    return value;
  }
  if (!machine.responds_to(value, "dig")) {
    machine.raise("TypeError", class_name_of(machine, value) + " does not have #dig method");
  }

  const Machine::NestingLevel level(machine);
  machine.reserve_elements(call.size(), call.size());
  return machine.send(value, "dig", {call.arguments.begin() + 1, call.arguments.end()});
}

Value finish_copy(Call& call, Object& copy) {
  if (call.name == "clone") {
    const Value freeze = call.take_keywords({"freeze"}).front();
    copy.is_frozen =
        freeze.is_nil() ? call.machine.is_frozen(call.receiver<Object>()) : freeze.is_truthy();
  }
  return copy;
}

Instance& copy_instance(const Call& call) {
  const auto& original = call.receiver<Instance>();
  call.machine.reserve_elements(original.variables.size(), original.variables.size());

  auto& copy = call.machine.make<Instance>(original.klass);
  copy.variables = original.variables;
  return copy;
}

std::string class_name_of(Machine& machine, const Value& value) {
  return value.is_nil() || value.is<bool>() ? machine.class_of(value).name
                                            : type_name(machine, value);
}

void append_text(Machine& machine, ir::Text& text, const ir::Text& more) {
  const std::size_t added = more.bytes();

  machine.spend(static_cast<std::int64_t>(1 + added / 16));
  machine.reserve_bytes(text.literals().size() + added, added);
  text.append(more);
}

RecursionCheck::RecursionCheck(Machine& machine, const Object& object, const Object* other)
    : level_(machine),
      object_(&object),
      other_(other),
      is_repeated_(!open_visits.emplace(object_, other_).second) {}

RecursionCheck::~RecursionCheck() {
  if (!is_repeated_) {
    open_visits.erase({object_, other_});
  }
}

}  // namespace pwc::frontend::pbc::collections
