#include <optional>
#include <string>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::collections {
namespace {

// An OpenStruct is an Instance that keeps its fields in this Hash, by Symbol.
constexpr std::string_view table_variable = "table";

Hash& table_of(Machine& machine, const Value& record) {
  return expect_hash(machine, record.as<Instance>()->get(table_variable));
}

Hash& table_to_change(Machine& machine, Instance& record) {
  Hash& table = table_of(machine, record);

  table.is_frozen = record.is_frozen;
  machine.will_change(table);
  return table;
}

Value field_name(Machine& machine, const Value& key) {
  return machine.send(key, "to_sym");
}

Value open_field(const Call& call, const Value& name) {
  return table_of(call.machine, call.self).find(call.machine, name).value_or(Value());
}

// A field has methods of its own, so that it hides any inherited method of its name.
void set_open_field(Machine& machine, Instance& record, const Value& name, const Value& value) {
  Hash& table = table_to_change(machine, record);
  const bool is_new = !table.find(machine, name);
  table.store(machine, name, value);

  const std::string word = expect_word(machine, name);
  const std::optional<Method> inherited = machine.find_method(record, word);
  if (!is_new || (inherited && inherited->builtin == nullptr)) {
    return;
  }

  Class& singleton = machine.singleton_of(record);
  machine.define_method(singleton, word,
                        machine.native([name](Call& call) { return open_field(call, name); }));
  machine.define_method(singleton, word + "=", machine.native([name](Call& call) {
    set_open_field(call.machine, call.receiver<Instance>(), name, call[0]);
    return call[0];
  }));
}

void set_open_fields(Machine& machine, Instance& record, Hash& fields) {
  each_entry(machine, fields, [&](const Value& key, const Value& value) {
    set_open_field(machine, record, field_name(machine, key), value);
  });
}

Value open_struct_new(Call& call) {
  auto& record = call.machine.make<Instance>(&call.receiver<Class>());
  record.set(table_variable, call.machine.hash());
  return initialized(call, record);
}

Value open_struct_initialize(Call& call) {
  Machine& machine = call.machine;

  if (call[0].is_truthy()) {
    const Value pairs = machine.send(machine.send(call[0], "each_pair"), "to_h");
    set_open_fields(machine, call.receiver<Instance>(), expect_hash(machine, pairs));
  }
  return {};
}

Value open_struct_copy(Call& call) {
  Instance& copy = copy_instance(call);

  copy.set(table_variable, call.machine.hash());
  set_open_fields(call.machine, copy, table_of(call.machine, call.self));
  return finish_copy(call, copy);
}

Value open_struct_get(Call& call) {
  return open_field(call, field_name(call.machine, call[0]));
}

Value open_struct_set(Call& call) {
  set_open_field(call.machine, call.receiver<Instance>(), field_name(call.machine, call[0]),
                 call[1]);
  return call[1];
}

Value open_struct_method_missing(Call& call) {
  Machine& machine = call.machine;
  const std::string name = call.word(0);

  if (name.ends_with('=')) {
    check_arity(machine, call.size() - 1, 1);
    set_open_field(machine, call.receiver<Instance>(),
                   machine.symbol(name.substr(0, name.size() - 1)), call[1]);
    return call[1];
  }

  if (call.size() > 1) {
    raise_no_method({machine, call.self, name});
  }
  return open_field(call, call[0]);
}

Value open_struct_dig(Call& call) {
  return dig_further(call, open_struct_get(call));
}

Value open_struct_delete_field(Call& call) {
  Machine& machine = call.machine;
  auto& record = call.receiver<Instance>();
  Hash& table = table_to_change(machine, record);

  const Value name = field_name(machine, call[0]);
  const std::string word = expect_word(machine, name);

  if (const std::optional<Value> value = table.erase(machine, name)) {
    machine.singleton_of(record).methods.erase(word);
    machine.singleton_of(record).methods.erase(word + "=");
    return *value;
  }

  if (call.block == nullptr) {
    machine.raise("NameError", "no field `" + word + "' in " + inspect(machine, record));
  }
  return call.yield({});
}

Value open_struct_to_h(Call& call) {
  Machine& machine = call.machine;
  return machine.send(entries_of(machine, table_of(machine, call.self)), "to_h", {}, call.block);
}

Value open_struct_each_pair(Call& call) {
  Machine& machine = call.machine;

  const Value result = machine.send(table_of(machine, call.self), "each_pair", {}, call.block);
  return call.block != nullptr ? call.self : result;
}

Value open_struct_equal(Call& call) {
  Machine& machine = call.machine;

  if (!machine.is_a(call[0], machine.builtin_class("OpenStruct"))) {
    return false;
  }
  return machine.send(table_of(machine, call.self), call.name, {table_of(machine, call[0])});
}

Value open_struct_inspect(Call& call) {
  Machine& machine = call.machine;
  ir::Text text = "#<" + class_name_of(machine, call.self);

  const RecursionCheck visit(machine, call.receiver<Instance>());
  if (visit.is_repeated()) {
    return machine.string(text + " ...>");
  }

  const char* separator = " ";
  each_entry(machine, table_of(machine, call.self), [&](const Value& name, const Value& value) {
    append_text(machine, text, separator + to_text(machine, name));
    append_text(machine, text, "=" + inspect(machine, value));
    separator = ", ";
  });
  return machine.string(text + ">");
}

}  // namespace

void add_open_struct(Library& library) {
  BuiltinClass& type = library.define_class("OpenStruct");

  type.class_methods.add({{"new", open_struct_new, {0, Arity::any}}});

  type.methods.add({
      {"initialize", open_struct_initialize, {0, 1}},
      {"dup clone", open_struct_copy, {0, 1}},
      {"[]", open_struct_get, 1},
      {"[]=", open_struct_set, 2},
      {"method_missing", open_struct_method_missing, {1, Arity::any}},
      {"dig", open_struct_dig, {1, Arity::any}},
      {"delete_field", open_struct_delete_field, 1},
      {"to_h", open_struct_to_h},
      {"each_pair", open_struct_each_pair},
      {"== eql?", open_struct_equal, 1},
      {"inspect to_s", open_struct_inspect},
  });
  type.methods.refuse("marshal_dump encode_with init_with", "use `to_h`");
}

}  // namespace pwc::frontend::pbc::collections
