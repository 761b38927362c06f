#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/membership.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/ruby/gaps.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/unset.h"

namespace pwc::frontend::pbc::collections {
namespace {

Value hash_new(Call& call) {
  if (call.block != nullptr && call.size() > 0) {
    call.machine.raise("ArgumentError", "wrong number of arguments (given 1, expected 0)");
  }

  Hash& hash = call.machine.hash();
  hash.default_value = call[0];
  hash.default_proc = call.block != nullptr ? Value(*call.block) : Value();
  return hash;
}

Hash& hash_of_pairs(Machine& machine, Array& pairs) {
  Hash& hash = machine.hash();
  std::size_t index = 0;

  each_element(machine, pairs, [&](const Element& element) {
    Array* pair = try_array(machine, element.value);
    if (pair == nullptr) {
      machine.raise("ArgumentError", "wrong element type " + type_name(machine, element.value) +
                                         " at " + std::to_string(index) + " (expected array)");
    }
    ++index;

    const std::vector<Value> items = pair->items(machine);
    if (items.empty() || items.size() > 2) {
      machine.raise("ArgumentError",
                    "invalid number of elements (" + std::to_string(items.size()) + " for 1..2)");
    }
    hash.store(machine, items[0], items.size() == 2 ? items[1] : Value());
  });
  return hash;
}

Value hash_of_arguments(Call& call) {
  Machine& machine = call.machine;

  if (call.size() == 1 && call[0].is<Hash>()) {
    return entries_of(machine, call.hash(0));
  }
  if (call.size() == 1 && call[0].is<Array>()) {
    return hash_of_pairs(machine, call.array(0));
  }
  if (call.size() % 2 != 0) {
    machine.raise("ArgumentError", "odd number of arguments for Hash");
  }

  Hash& hash = machine.hash();
  for (std::size_t index = 0; index < call.size(); index += 2) {
    hash.store(machine, call[index], call[index + 1]);
  }
  return hash;
}

Value hash_try_convert(Call& call) {
  return call.machine.responds_to(call[0], "to_hash") ? call.machine.send(call[0], "to_hash")
                                                      : Value();
}

Value kernel_hash(Call& call) {
  Machine& machine = call.machine;

  if (call[0].is_nil() || (call[0].is<Array>() && call.array(0).is_empty())) {
    return machine.hash();
  }

  const Value hash = hash_try_convert(call);
  if (hash.is_nil()) {
    machine.raise("TypeError", "can't convert " + class_name_of(machine, call[0]) + " into Hash");
  }
  return hash;
}

Value hash_itself(Call& call) {
  return call.self;
}

Value hash_copy(Call& call) {
  return finish_copy(call, copy_of(call.machine, call.receiver<Hash>()));
}

Value hash_get(Call& call) {
  return value_or_default(call.machine, call.receiver<Hash>(), call[0]);
}

Value hash_store(Call& call) {
  call.receiver<Hash>().store(call.machine, call[0], call[1]);
  return call[1];
}

// If the key is missing, the block gives the value.
Value fetch_value(const Call& call, const Value& key) {
  Machine& machine = call.machine;

  if (const std::optional<Value> value = call.receiver<Hash>().find(machine, key)) {
    return *value;
  }
  if (call.block == nullptr) {
    raise_about(machine, gap_for_key(machine, call.receiver<Hash>(), key), "KeyError",
                "key not found: " + inspect(machine, key));
  }
  return call.yield({key});
}

Value hash_fetch(Call& call) {
  // nil is no default.
  if (call.size() > 1 && call[1].is_nil() && is_environment(call.self)) {
    return hash_get(call);
  }
  if (call.size() > 1 && call.block == nullptr) {
    return call.receiver<Hash>().find(call.machine, call[0]).value_or(call[1]);
  }
  return fetch_value(call, call[0]);
}

Value hash_values_at(Call& call) {
  Machine& machine = call.machine;
  Array& values = machine.array();

  for (const Value& key : call.arguments) {
    push(machine, values,
         call.name == "fetch_values" ? fetch_value(call, key)
                                     : value_or_default(machine, call.receiver<Hash>(), key));
  }
  return values;
}

Value hash_dig(Call& call) {
  return dig_further(call, hash_get(call));
}

Value hash_to_proc(Call& call) {
  Proc& proc = call.machine.native([&hash = call.receiver<Hash>()](Call& lookup) {
    return value_or_default(lookup.machine, hash, lookup[0]);
  });

  proc.is_lambda = true;
  return proc;
}

Value hash_has_key(Call& call) {
  if (const std::optional<bool> answer = is_listed(call.machine, call[0], call.self)) {
    return *answer;
  }
  return call.receiver<Hash>().find(call.machine, call[0]).has_value();
}

// The result is the first entry whose `side`, key or value, equals the argument.
std::optional<Hash::Entry> entry_with(const Call& call, Value Hash::Entry::*side) {
  const auto& hash = call.receiver<Hash>();

  // NOLINTNEXTLINE(modernize-loop-convert): a script's own `==` may change the hash.
  for (std::size_t index = 0; index < hash.entries().size(); ++index) {
    call.machine.spend(1);

    const Hash::Entry entry = hash.entries()[index];
    if (is_equal(call.machine, entry.*side, call[0])) {
      return entry;
    }
  }
  return std::nullopt;
}

Value hash_has_value(Call& call) {
  return entry_with(call, &Hash::Entry::value).has_value();
}

Value hash_key(Call& call) {
  const std::optional<Hash::Entry> entry = entry_with(call, &Hash::Entry::value);
  return entry ? entry->key : Value();
}

Value hash_assoc(Call& call) {
  const std::optional<Hash::Entry> entry =
      entry_with(call, call.name == "assoc" ? &Hash::Entry::key : &Hash::Entry::value);
  return entry ? Value(pair_of(call.machine, entry->key, entry->value)) : Value();
}

Value hash_column(Call& call) {
  Array& column = call.machine.array();
  const bool wants_keys = call.name == "keys";

  spend_on_moving(call.machine, call.receiver<Hash>().entries().size());
  for (const Hash::Entry& entry : call.receiver<Hash>().entries()) {
    push(call.machine, column, wants_keys ? entry.key : entry.value);
  }
  return column;
}

Value hash_size(Call& call) {
  return call.receiver<Hash>().entries().size();
}

Value hash_is_empty(Call& call) {
  return call.receiver<Hash>().entries().empty();
}

Value hash_each(Call& call) {
  each_entry(call.machine, call.receiver<Hash>(), [&](const Value& key, const Value& value) {
    call.yield({pair_of(call.machine, key, value)});
  });
  return call.self;
}

Value hash_each_of_column(Call& call) {
  const bool wants_keys = call.name == "each_key";

  each_entry(call.machine, call.receiver<Hash>(),
             [&](const Value& key, const Value& value) { call.yield({wants_keys ? key : value}); });
  return call.self;
}

Value hash_delete(Call& call) {
  call.machine.will_change(call.receiver<Hash>());

  if (const std::optional<Value> value = call.receiver<Hash>().erase(call.machine, call[0])) {
    return *value;
  }
  return call.block != nullptr ? call.yield({call[0]}) : Value();
}

Value hash_shift(Call& call) {
  auto& hash = call.receiver<Hash>();
  call.machine.will_change(hash);

  if (hash.entries().empty()) {
    return value_or_default(call.machine, hash, Value());
  }

  const Hash::Entry first = hash.entries().front();
  hash.erase(call.machine, first.key);
  return pair_of(call.machine, first.key, first.value);
}

Value hash_clear(Call& call) {
  call.receiver<Hash>().clear(call.machine);
  return call.self;
}

Value hash_default(Call& call) {
  auto& hash = call.receiver<Hash>();

  if (call.size() > 0 && hash.default_proc.is<Proc>()) {
    return call.machine.call(*hash.default_proc.as<Proc>(), {hash, call[0]});
  }
  return hash.default_value;
}

Value hash_default_proc(Call& call) {
  return call.receiver<Hash>().default_proc;
}

Value hash_set_default(Call& call) {
  auto& hash = call.receiver<Hash>();
  call.machine.will_change(hash);

  const bool is_proc = call.name == "default_proc=";
  if (is_proc && !call[0].is_nil() && !call[0].is<Proc>()) {
    call.machine.raise(
        "TypeError",
        "wrong default_proc type " + class_name_of(call.machine, call[0]) + " (expected Proc/nil)");
  }

  hash.default_value = is_proc ? Value() : call[0];
  hash.default_proc = is_proc ? call[0] : Value();
  return call[0];
}

Value hash_inspect(Call& call) {
  Machine& machine = call.machine;

  const RecursionCheck visit(machine, call.receiver<Hash>());
  if (visit.is_repeated()) {
    return machine.string("{...}");
  }

  ir::Text text = "{";
  const char* separator = "";
  each_entry(machine, call.receiver<Hash>(), [&](const Value& key, const Value& value) {
    append_text(machine, text, separator + inspect(machine, key));
    append_text(machine, text, "=>" + inspect(machine, value));
    separator = ", ";
  });
  return machine.string(text + "}");
}

Value hash_equal(Call& call) {
  return call[0].is<Hash>() && is_equal(call.machine, call.self, call[0]);
}

Value hash_eql(Call& call) {
  return call[0].is<Hash>() && is_same_key(call.machine, call.self, call[0]);
}

// One function serves `<`, `<=`, `>` and `>=`.
Value hash_inclusion(Call& call) {
  Machine& machine = call.machine;
  const Hash& part = call.name.starts_with('<') ? call.receiver<Hash>() : call.hash(0);
  const Hash& whole = call.name.starts_with('<') ? call.hash(0) : call.receiver<Hash>();

  if (!call.name.ends_with('=') && part.entries().size() == whole.entries().size()) {
    return false;
  }

  // NOLINTNEXTLINE(modernize-loop-convert): a script's own `==` may change the hash.
  for (std::size_t index = 0; index < part.entries().size(); ++index) {
    machine.spend(1);
    const Hash::Entry entry = part.entries()[index];

    const std::optional<Value> value = whole.find(machine, entry.key);
    if (!value || !is_equal(machine, entry.value, *value)) {
      return false;
    }
  }
  return true;
}

Value hash_compares_by_identity(Call& /*call*/) {
  return false;
}

}  // namespace

void add_hash(Library& library) {
  BuiltinClass& hash = library.define_class("Hash");
  hash.includes.emplace_back("Enumerable");

  hash.class_methods.add({
      {"new", hash_new, {0, 1}},
      {"[]", hash_of_arguments, {0, Arity::any}},
      {"try_convert", hash_try_convert, 1},
  });
  hash.class_methods.refuse("ruby2_keywords_hash ruby2_keywords_hash?",
                            "pass keywords on with `**options`");

  hash.methods.add({
      {"to_hash", hash_itself},
      {"deconstruct_keys", hash_itself, 1},
      {"dup clone", hash_copy, {0, 1}},
      {"[]", hash_get, 1},
      {"[]= store", hash_store, 2},
      {"fetch", hash_fetch, {1, 2}},
      {"values_at fetch_values", hash_values_at, {0, Arity::any}},
      {"dig", hash_dig, {1, Arity::any}},
      {"to_proc", hash_to_proc},
      {"key? has_key? include? member?", hash_has_key, 1},
      {"value? has_value?", hash_has_value, 1},
      {"key", hash_key, 1},
      {"assoc rassoc", hash_assoc, 1},
      {"keys values", hash_column},
      {"size length", hash_size},
      {"empty?", hash_is_empty},
      {"each each_pair", hash_each, 0, Trait::Iterates},
      {"each_key each_value", hash_each_of_column, 0, Trait::Iterates},
      {"delete", hash_delete, 1},
      {"shift", hash_shift},
      {"clear", hash_clear},
      {"default", hash_default, {0, 1}},
      {"default_proc", hash_default_proc},
      {"default= default_proc=", hash_set_default, 1},
      {"inspect to_s", hash_inspect},
      {"==", hash_equal, 1},
      {"eql?", hash_eql, 1},
      {"< <= > >=", hash_inclusion, 1},
      {"compare_by_identity?", hash_compares_by_identity},
  });
  hash.methods.refuse("compare_by_identity", "keys are always compared by value");

  library.define_module("Kernel").methods.add({{"Hash", kernel_hash, 1}});
}

}  // namespace pwc::frontend::pbc::collections
