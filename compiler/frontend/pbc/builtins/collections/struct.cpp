#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::collections {
namespace {

// A struct is an Instance whose fields are variables without an `@`. Its class keeps these.
constexpr std::string_view fields_variable = "fields";
constexpr std::string_view keyword_variable = "keyword_init";

// The result is the class that `Struct.new` made, which `type` is or inherits. It is null for
// Struct itself.
const Class* declaring_class(const Class& type) {
  const Class* ancestor = &type;

  while (ancestor != nullptr && ancestor->find(fields_variable) == nullptr) {
    ancestor = ancestor->parent;
  }
  return ancestor;
}

// The receiver may be a struct or its class.
const Class& declaration_of(const Call& call) {
  const auto* type = call.self.as<Class>();

  const Class* declaring =
      declaring_class(type != nullptr ? *type : call.machine.class_of(call.self));
  if (declaring == nullptr) {
    call.machine.raise("NoMethodError",
                       "undefined method `" + std::string(call.name) + "' for Struct:Class");
  }
  return *declaring;
}

// The names of the fields are Symbols.
const std::vector<Value>& fields_of(const Call& call) {
  return declaration_of(call).get(fields_variable).as<Array>()->items(call.machine);
}

// A slot is the variable that holds a field, and finding it is charged here. The dot keeps a field
// called `@x` apart from that variable.
std::string slot_of(Machine& machine, const Instance& record, const Value& field) {
  spend_on_moving(machine, record.variables.size());
  return "." + expect_word(machine, field);
}

Value read_field(Machine& machine, const Value& record, const Value& field) {
  const Instance& instance = *record.as<Instance>();
  return instance.get(slot_of(machine, instance, field));
}

Value write_field(const Call& call, const Value& field, const Value& value) {
  auto& record = call.receiver<Instance>();

  call.machine.will_change(record);
  record.set(slot_of(call.machine, record, field), value);
  return value;
}

bool has_field(const Call& call, const Value& name) {
  const std::string wanted = expect_word(call.machine, name);

  return std::ranges::any_of(fields_of(call), [&](const Value& field) {
    call.machine.spend(1);
    return expect_word(call.machine, field) == wanted;
  });
}

void define_accessors(Machine& machine, Class& type, const Value& field) {
  const std::string name = expect_word(machine, field);

  machine.define_method(type, name, machine.native([field](Call& call) {
    check_arity(call.machine, call.size(), 0);
    return read_field(call.machine, call.self, field);
  }));

  machine.define_method(type, name + "=", machine.native([field](Call& call) {
    check_arity(call.machine, call.size(), 1);
    return write_field(call, field, call[0]);
  }));
}

Value declare_struct(Call& call) {
  Machine& machine = call.machine;
  const Value takes_keywords = call.take_keywords({"keyword_init"}).front();

  if (call[0].is<String>()) {
    machine.refuse("pwc does not have `Struct.new` with the name of a class",
                   "write `Name = Struct.new(:a, :b)`");
  }
  check_arity(machine, call.size(), {1, Arity::any});

  Class& type = machine.make_class(&call.receiver<Class>());
  Hash& declared = machine.hash();
  Array& fields = machine.array();

  for (std::size_t index = 0; index < call.size(); ++index) {
    const std::string name = call.word(index);
    const Value field = machine.symbol(name);

    if (declared.find(machine, field)) {
      machine.raise("ArgumentError", "duplicate member: " + name);
    }
    declared.store(machine, field, true);
    push(machine, fields, field);
    define_accessors(machine, type, field);
  }

  type.set(fields_variable, fields);
  type.set(keyword_variable, takes_keywords);

  if (call.block != nullptr) {
    machine.send(type, "class_eval", {}, call.block);
  }
  return type;
}

Value struct_new(Call& call) {
  auto& type = call.receiver<Class>();

  if (declaring_class(type) == nullptr) {
    return declare_struct(call);
  }

  const std::size_t size = fields_of(call).size();
  call.machine.reserve_elements(size, 2 * size);
  return initialized(call, call.machine.make<Instance>(&type));
}

Value struct_takes_keywords(Call& call) {
  const Value setting = declaration_of(call).get(keyword_variable);
  return setting.is_truthy() ? true : setting;
}

void initialize_by_keyword(const Call& call) {
  Machine& machine = call.machine;

  if (call.size() > 1 || !call[0].is<Hash>()) {
    check_arity(machine, call.size(), 0);
    return;
  }

  ir::Text unknown;
  each_entry(machine, call.hash(0), [&](const Value& key, const Value& value) {
    if (has_field(call, key)) {
      write_field(call, key, value);
    } else {
      append_text(machine, unknown, (unknown == "" ? "" : ", ") + to_text(machine, key));
    }
  });

  if (unknown != "") {
    machine.raise("ArgumentError", "unknown keywords: " + unknown);
  }
}

Value struct_initialize(Call& call) {
  const std::vector<Value>& fields = fields_of(call);

  if (struct_takes_keywords(call).is_truthy()) {
    initialize_by_keyword(call);
    return {};
  }
  if (call.size() > fields.size()) {
    call.machine.raise("ArgumentError", "struct size differs");
  }

  for (std::size_t index = 0; index < fields.size(); ++index) {
    write_field(call, fields[index], call[index]);
  }
  return {};
}

Value struct_copy(Call& call) {
  return finish_copy(call, copy_instance(call));
}

Value struct_members(Call& call) {
  return call.machine.array(fields_of(call));
}

Value struct_size(Call& call) {
  return fields_of(call).size();
}

Array& values_of(const Call& call, const Value& record) {
  Array& values = call.machine.array();

  for (const Value& field : fields_of(call)) {
    push(call.machine, values, read_field(call.machine, record, field));
  }
  return values;
}

Value struct_values(Call& call) {
  return values_of(call, call.self);
}

Value struct_to_h(Call& call) {
  Machine& machine = call.machine;
  Hash& hash = machine.hash();

  for (const Value& field : fields_of(call)) {
    hash.store(machine, field, read_field(machine, call.self, field));
  }
  return machine.send(hash, "to_h", {}, call.block);
}

// The lookup stops at the first name that is no field's.
Value struct_named_fields(Call& call) {
  Machine& machine = call.machine;
  if (call[0].is_nil()) {
    return struct_to_h(call);
  }

  const std::vector<Value> names = call.array(0).items(machine);
  Hash& hash = machine.hash();

  for (const Value& name : names) {
    if (names.size() > fields_of(call).size() || !has_field(call, name)) {
      break;
    }
    hash.store(machine, name, read_field(machine, call.self, name));
  }
  return hash;
}

// The key may be a field's name or its position.
Value field_at(const Call& call, const Value& key) {
  Machine& machine = call.machine;

  if (key.is<Symbol>() || key.is<String>()) {
    if (!has_field(call, key)) {
      machine.raise("NameError", "no member '" + expect_word(machine, key) + "' in struct");
    }
    return key;
  }

  const std::vector<Value>& fields = fields_of(call);
  const std::int64_t size = std::ssize(fields);
  const std::int64_t position = machine.witness().pin(expect_number(machine, key));

  if (position < -size || position >= size) {
    machine.raise("IndexError", "offset " + std::to_string(position) + " too " +
                                    (position < 0 ? "small" : "large") +
                                    " for struct(size:" + std::to_string(size) + ")");
  }
  return fields[position < 0 ? position + size : position];
}

Value struct_get(Call& call) {
  return read_field(call.machine, call.self, field_at(call, call[0]));
}

Value struct_set(Call& call) {
  return write_field(call, field_at(call, call[0]), call[1]);
}

Value struct_dig(Call& call) {
  const bool is_named = call[0].is<Symbol>() || call[0].is<String>();

  return dig_further(call, is_named ? read_field(call.machine, call.self, call[0])
                                    : call.machine.send(struct_values(call), "at", {call[0]}));
}

Value struct_values_at(Call& call) {
  for (const Value& selector : call.arguments) {
    if (!selector.is<Range>()) {
      field_at(call, expect_number(call.machine, selector));
    }
  }
  return call.machine.send(struct_values(call), "values_at", call.arguments);
}

Value struct_each(Call& call) {
  Machine& machine = call.machine;

  for (const Value& field : fields_of(call)) {
    const Value value = read_field(machine, call.self, field);
    call.yield({call.name == "each" ? value : pair_of(machine, field, value)});
  }
  return call.self;
}

Value struct_equal(Call& call) {
  Machine& machine = call.machine;

  if (&machine.class_of(call.self) != &machine.class_of(call[0])) {
    return false;
  }

  const RecursionCheck visit(machine, call.receiver<Instance>(), call[0].as<Object>());
  const auto are_alike = call.name == "eql?" ? is_same_key : is_equal;

  return visit.is_repeated() || std::ranges::all_of(fields_of(call), [&](const Value& field) {
           return are_alike(machine, read_field(machine, call.self, field),
                            read_field(machine, call[0], field));
         });
}

Value struct_inspect(Call& call) {
  Machine& machine = call.machine;
  const std::string& name = machine.class_of(call.self).name;

  const RecursionCheck visit(machine, call.receiver<Instance>());
  if (visit.is_repeated()) {
    return machine.string("#<struct " + name + ":...>");
  }

  ir::Text text = "#<struct " + name;
  const char* separator = name.empty() ? "" : " ";

  for (const Value& field : fields_of(call)) {
    // Only a name that could be a variable's goes without its colon.
    const std::string label = expect_word(machine, field);
    const ir::Text symbol = inspect(machine, field);
    const bool is_plain = symbol == ":" + label && label.find_first_of("?!=") == std::string::npos;

    append_text(machine, text, separator + (is_plain ? label : symbol));
    append_text(machine, text, "=" + inspect(machine, read_field(machine, call.self, field)));
    separator = ", ";
  }
  return machine.string(text + ">");
}

}  // namespace

void add_struct(Library& library) {
  BuiltinClass& type = library.define_class("Struct");
  type.includes.emplace_back("Enumerable");

  type.class_methods.add({
      {"new []", struct_new, {0, Arity::any}},
      {"members", struct_members},
      {"keyword_init?", struct_takes_keywords},
  });

  type.methods.add({
      {"initialize", struct_initialize, {0, Arity::any}},
      {"dup clone", struct_copy, {0, 1}},
      {"members", struct_members},
      {"size length", struct_size},
      {"to_a values deconstruct", struct_values},
      {"to_h", struct_to_h},
      {"deconstruct_keys", struct_named_fields, 1},
      {"[]", struct_get, 1},
      {"[]=", struct_set, 2},
      {"dig", struct_dig, {1, Arity::any}},
      {"values_at", struct_values_at, {0, Arity::any}},
      {"each each_pair", struct_each, 0, Trait::Iterates},
      {"== eql?", struct_equal, 1},
      {"inspect to_s", struct_inspect},
  });
}

}  // namespace pwc::frontend::pbc::collections
