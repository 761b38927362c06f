#include <optional>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/enumerator.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"

namespace pwc::frontend::pbc::collections {
namespace {

// The receiver gets the entries of `fresh`, and keeps its default.
Value refill(const Call& call, const Hash& fresh) {
  auto& hash = call.receiver<Hash>();

  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `fresh` may be the receiver.
  const std::vector<Hash::Entry> entries = fresh.entries();

  hash.clear(call.machine);
  for (const Hash::Entry& entry : entries) {
    call.machine.spend(1);
    hash.store(call.machine, entry.key, entry.value);
  }
  return hash;
}

// A method that changes its receiver works on the receiver, and any other on a copy.
Hash& hash_to_change(const Call& call) {
  auto& hash = call.receiver<Hash>();

  if (call.name.ends_with('!') || call.name == "update") {
    call.machine.will_change(hash);
    return hash;
  }
  return copy_of(call.machine, hash);
}

Value hash_replace(Call& call) {
  auto& hash = call.receiver<Hash>();
  const Hash& other = call.hash(0);

  refill(call, other);
  hash.default_value = other.default_value;
  hash.default_proc = other.default_proc;
  return hash;
}

Value hash_rehash(Call& call) {
  return refill(call, call.receiver<Hash>());
}

// The key gets `value`, or what the block makes of it and of the value that the key has.
void merge_entry(const Call& call, Hash& hash, const Value& key, const Value& value) {
  const std::optional<Value> old =
      call.block != nullptr ? hash.find(call.machine, key) : std::nullopt;

  hash.store(call.machine, key, old ? call.yield({key, *old, value}) : value);
}

Value hash_merge(Call& call) {
  Hash& result = hash_to_change(call);

  for (std::size_t index = 0; index < call.size(); ++index) {
    each_entry(call.machine, call.hash(index), [&](const Value& key, const Value& value) {
      merge_entry(call, result, key, value);
    });
  }
  return result;
}

Hash& merge_deeply(const Call& call, Hash& hash, Hash& other) {
  Machine& machine = call.machine;
  const Machine::NestingLevel level(machine);

  each_entry(machine, other, [&](const Value& key, const Value& value) {
    const auto* ours = value_or_default(machine, hash, key).as<Hash>();
    auto* theirs = value.as<Hash>();

    if (ours != nullptr && theirs != nullptr) {
      hash.store(machine, key, merge_deeply(call, copy_of(machine, *ours), *theirs));
    } else {
      merge_entry(call, hash, key, value);
    }
  });
  return hash;
}

Value hash_deep_merge(Call& call) {
  return merge_deeply(call, hash_to_change(call), call.hash(0));
}

Value hash_select(Call& call) {
  const bool wanted = call.name != "reject";
  Hash& result = call.machine.hash();

  each_entry(call.machine, call.receiver<Hash>(), [&](const Value& key, const Value& value) {
    if (call.yield({key, value}).is_truthy() == wanted) {
      result.store(call.machine, key, value);
    }
  });
  return result;
}

Value hash_filter_in_place(Call& call) {
  auto& hash = call.receiver<Hash>();
  call.machine.will_change(hash);

  const bool removes_on = call.name == "reject!" || call.name == "delete_if";
  bool is_changed = false;

  each_entry(call.machine, hash, [&](const Value& key, const Value& value) {
    if (call.yield({key, value}).is_truthy() == removes_on) {
      hash.erase(call.machine, key);
      is_changed = true;
    }
  });
  return is_changed || !call.name.ends_with('!') ? call.self : Value();
}

Value hash_compact(Call& call) {
  Hash& result = call.machine.hash();

  each_entry(call.machine, call.receiver<Hash>(), [&](const Value& key, const Value& value) {
    if (!value.is_nil()) {
      result.store(call.machine, key, value);
    }
  });
  return result;
}

Value hash_compact_in_place(Call& call) {
  const Hash& hash = hash_to_change(call);
  const Hash& result = *hash_compact(call).as<Hash>();

  return result.entries().size() == hash.entries().size() ? Value() : refill(call, result);
}

Value hash_slice(Call& call) {
  Hash& result = call.machine.hash();

  for (const Value& key : call.arguments) {
    if (const std::optional<Value> value = call.receiver<Hash>().find(call.machine, key)) {
      result.store(call.machine, key, *value);
    }
  }
  return result;
}

Value hash_except(Call& call) {
  Hash& result = entries_of(call.machine, call.receiver<Hash>());

  for (const Value& key : call.arguments) {
    result.erase(call.machine, key);
  }
  return result;
}

Value hash_invert(Call& call) {
  Hash& result = call.machine.hash();

  each_entry(call.machine, call.receiver<Hash>(),
             [&](const Value& key, const Value& value) { result.store(call.machine, value, key); });
  return result;
}

Value hash_transform_values(Call& call) {
  Hash& result = call.name.ends_with('!') ? hash_to_change(call) : call.machine.hash();

  each_entry(call.machine, call.receiver<Hash>(), [&](const Value& key, const Value& value) {
    result.store(call.machine, key, call.yield({value}));
  });
  return result;
}

Value renamed_key(const Call& call, const Value& key) {
  if (call.size() > 0) {
    if (const std::optional<Value> name = call.hash(0).find(call.machine, key)) {
      return *name;
    }
  }
  return call.block != nullptr ? call.yield({key}) : key;
}

Value hash_transform_keys(Call& call) {
  if (call.size() == 0 && call.block == nullptr) {
    return enumerator_for(call);
  }

  Hash& result = call.machine.hash();
  each_entry(call.machine, call.receiver<Hash>(), [&](const Value& key, const Value& value) {
    result.store(call.machine, renamed_key(call, key), value);
  });
  return call.name.ends_with('!') ? refill(call, result) : result;
}

Value hash_to_h(Call& call) {
  Machine& machine = call.machine;

  if (call.block == nullptr) {
    return call.self;
  }

  Array& pairs = machine.array();
  each_entry(machine, call.receiver<Hash>(), [&](const Value& key, const Value& value) {
    push(machine, pairs, call.yield({key, value}));
  });
  return machine.send(machine.send(pairs, "each"), "to_h");
}

Value hash_flatten(Call& call) {
  const Value depth = call.size() > 0 ? call.number(0) : 1;
  return call.machine.send(elements_of(call.machine, call.self), "flatten", {depth});
}

}  // namespace

void add_hash_transforms(Library& library) {
  library.define_class("Hash").methods.add({
      {"replace", hash_replace, 1},
      {"rehash", hash_rehash},
      {"merge merge! update", hash_merge, {0, Arity::any}},
      {"select filter reject", hash_select, 0, Trait::Iterates},
      {"select! filter! keep_if reject! delete_if", hash_filter_in_place, 0, Trait::Iterates},
      {"compact", hash_compact},
      {"compact!", hash_compact_in_place},
      {"slice", hash_slice, {0, Arity::any}},
      {"except", hash_except, {0, Arity::any}},
      {"invert", hash_invert},
      {"transform_values transform_values!", hash_transform_values, 0, Trait::Iterates},
      {"transform_keys transform_keys!", hash_transform_keys, {0, 1}},
      {"to_h", hash_to_h},
      {"flatten", hash_flatten, {0, 1}},

      // These come from ActiveSupport, which Patriot loads.
      {"deep_merge deep_merge!", hash_deep_merge, 1},
  });
}

}  // namespace pwc::frontend::pbc::collections
