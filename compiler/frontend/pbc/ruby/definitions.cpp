#include "compiler/frontend/pbc/ruby/definitions.h"

#include <fmt/core.h>

#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::size_t longest_ancestry = 200;

void check_ancestry(Machine& machine, Class& type) {
  if (type.ancestors().size() > longest_ancestry) {
    machine.refuse(fmt::format("in pwc, a class has at most {} ancestors", longest_ancestry));
  }
}

Method expect_method(Machine& machine, Class& owner, std::string_view name) {
  std::optional<Method> method = owner.find_method(name);
  if (!method) {
    method = machine.builtin_class("Object").find_method(name);
  }

  if (!method) {
    machine.raise("NameError",
                  fmt::format("undefined method `{}' for class `{}'", name, owner.name));
  }
  return *method;
}

}  // namespace

Class& expect_class(Machine& machine, const Value& value) {
  if (!value.is<Class>()) {
    machine.raise("TypeError", "class or module required");
  }
  return *value.as<Class>();
}

Proc& expect_block(const Call& call) {
  if (call.block == nullptr) {
    call.machine.raise("ArgumentError", fmt::format("`{}' needs a block", call.name));
  }
  return *call.block;
}

bool has_plain_instances(Machine& machine, const Class& type) {
  const Class* base = &type;
  while (base->builtin == nullptr) {
    base = base->parent;
  }

  return base->name == "Object" || base->name == "BasicObject" || base->name == "Struct" ||
         base->name == "OpenStruct" || base->name == "Set" ||
         base->inherits(machine.builtin_class("Exception"));
}

void include_module(Machine& machine, Class& type, const Value& module) {
  if (!expect_class(machine, module).is_module) {
    machine.raise("TypeError", "wrong argument type Class (expected Module)");
  }

  machine.will_change(type);
  type.include(*module.as<Class>());
  check_ancestry(machine, type);
}

void set_instance_variable(Machine& machine, const Value& object, std::string_view name,
                           const Value& value) {
  auto* instance = object.as<Instance>();
  if (instance == nullptr) {
    machine.refuse(
        fmt::format("in pwc, a {} has no instance variables", type_name(machine, object)));
  }

  instance->check_variable(machine, name, machine.place);
  machine.will_change(*instance);
  machine.spend(std::ssize(instance->variables) / Budget::units_per_step);
  instance->set(name, value);
}

Class& make_subclass(Machine& machine, const Value& parent) {
  auto* type = parent.as<Class>();
  if (type == nullptr || type->is_module) {
    machine.raise("TypeError", "superclass must be a Class");
  }

  if (!has_plain_instances(machine, *type)) {
    machine.refuse(fmt::format("in pwc, a class cannot inherit from {}", type->name),
                   fmt::format("keep a {} in an instance variable", type->name));
  }
  check_ancestry(machine, *type);

  Class& subclass = machine.make_class(type);
  machine.send(parent, "inherited", {subclass});
  return subclass;
}

void alias_method(Machine& machine, Class& owner, std::string_view new_name,
                  std::string_view old_name) {
  machine.will_change(owner);
  const Method method = expect_method(machine, owner, old_name);

  // A built-in may ask by which name it was called.
  Proc& forwarder = machine.native([method, name = std::string(old_name)](Call& call) {
    call.machine.reserve_elements(call.size(), call.size());
    Call renamed = call;
    renamed.name = name;
    return invoke(method, renamed);
  });
  machine.define_method(owner, new_name, forwarder);
}

void make_module_function(Machine& machine, Class& module, std::string_view name) {
  machine.will_change(module);
  machine.singleton_of(module).methods[std::string(name)] = expect_method(machine, module, name);
}

Class& expect_singleton(Machine& machine, const Value& value) {
  auto* instance = value.as<Instance>();
  if (instance == nullptr) {
    machine.refuse(
        fmt::format("in pwc, one {} cannot have methods of its own", machine.class_of(value).name));
  }
  return machine.singleton_of(*instance);
}

}  // namespace pwc::frontend::pbc
