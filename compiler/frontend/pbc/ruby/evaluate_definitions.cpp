#include <fmt/core.h>

#include "compiler/frontend/pbc/ruby/constants.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/evaluator.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::size_t longest_ancestry = 200;

Method expect_method(Machine& machine, Class& owner, std::string_view name) {
  std::optional<Method> method = owner.find_method(name);
  if (!method) {
    method = machine.builtin_class("Object").find_method(name);
  }

  if (!method) {
    machine.raise("NameError", fmt::format("undefined method `{}' for class `{}'", name, owner.name));
  }
  return *method;
}

// The instances of other built-in classes are C++ objects of their own kinds.
bool can_be_inherited(Machine& machine, Class& parent) {
  const Class* base = &parent;
  while (base->builtin == nullptr) {
    base = base->parent;
  }

  return base->name == "Object" || base->name == "BasicObject" || base->name == "Struct" ||
         base->name == "OpenStruct" || base->inherits(machine.builtin_class("Exception"));
}

}  // namespace

Class& make_subclass(Machine& machine, const Value& parent) {
  auto* type = parent.as<Class>();
  if (type == nullptr || type->is_module) {
    machine.raise("TypeError", "superclass must be a Class");
  }

  if (!can_be_inherited(machine, *type)) {
    machine.refuse(fmt::format("in pwc, a class cannot inherit from {}", type->name),
                   fmt::format("keep a {} in an instance variable", type->name));
  }
  if (type->ancestors().size() > longest_ancestry) {
    machine.refuse(fmt::format("in pwc, a class has at most {} ancestors", longest_ancestry));
  }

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
    machine.refuse(fmt::format("in pwc, one {} cannot have methods of its own",
                               machine.class_of(value).name));
  }
  return machine.singleton_of(*instance);
}

Class& Evaluator::class_for(const Definee& definee) {
  if (definee.is_singleton) {
    return expect_singleton(machine_, definee.object != nullptr ? Value(*definee.object) : frame_.self);
  }
  return static_cast<Class&>(*definee.object);
}

Value Evaluator::value_of(const Node&, const ast::Def& definition) {
  Class& owner = definition.owner != nullptr ? expect_singleton(machine_, evaluate(definition.owner))
                                             : class_for(frame_.definee);

  Proc& body = make_proc(*definition.function);
  body.is_lambda = true;
  body.is_def = true;
  machine_.define_method(owner, definition.name, body);

  if (frame_.defines_module_functions && definition.owner == nullptr) {
    make_module_function(machine_, owner, definition.name);
  }
  return machine_.symbol(definition.name);
}

Class& Evaluator::open_class(const Node& node, const ast::ClassDef& definition) {
  const std::string& name = definition.name.name;
  Class& owner = owner_of(definition.name);
  const Value parent = definition.superclass != nullptr ? evaluate(definition.superclass)
                                                        : machine_.builtin_class("Object");
  machine_.place = node.span;

  // The top level of a file is not Object, so `class String` there is a new class.
  const bool is_there = owner.constants.contains(name) || owner.builtin != nullptr;
  const std::optional<Value> existing = is_there ? find_constant_in(machine_, owner, name) : std::nullopt;

  if (!existing) {
    Class& type = definition.is_module ? machine_.make_class(nullptr) : make_subclass(machine_, parent);
    set_constant(machine_, owner, name, type);
    return type;
  }

  auto* type = existing->as<Class>();
  if (type == nullptr || type->is_module != definition.is_module) {
    machine_.raise("TypeError", name + (definition.is_module ? " is not a module" : " is not a class"));
  }
  if (definition.superclass != nullptr && type->parent != parent.as<Class>()) {
    machine_.raise("TypeError", "superclass mismatch for class " + name);
  }
  return *type;
}

Value Evaluator::run_class_body(Class& type, const ast::Function& body) {
  const auto nesting = std::make_shared<const Nesting>(Nesting{&type, frame_.nesting});

  const std::shared_ptr<Frame> frame = make_frame(machine_, body, type, nesting);
  frame->definee = {&type, false};
  frame->holes = frame_.holes;
  return run_frame(machine_, *frame);
}

Value Evaluator::value_of(const Node& node, const ast::ClassDef& definition) {
  return run_class_body(open_class(node, definition), *definition.body);
}

Value Evaluator::value_of(const Node&, const ast::SingletonDef& definition) {
  return run_class_body(expect_singleton(machine_, evaluate(definition.owner)), *definition.body);
}

Value Evaluator::value_of(const Node&, const ast::Alias& alias) {
  alias_method(machine_, class_for(frame_.definee), alias.new_name, alias.old_name);
  return {};
}

}  // namespace pwc::frontend::pbc
