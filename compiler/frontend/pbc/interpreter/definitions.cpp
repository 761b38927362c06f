#include "compiler/frontend/pbc/ruby/definitions.h"

#include "compiler/frontend/pbc/interpreter/interpreter.h"
#include "compiler/frontend/pbc/interpreter/run.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/constants.h"
#include "compiler/frontend/pbc/ruby/procs.h"

namespace pwc::frontend::pbc {

Class& Interpreter::class_for(const Definee& definee) {
  if (definee.is_singleton) {
    return expect_singleton(machine_,
                            definee.object != nullptr ? Value(*definee.object) : frame_.self);
  }
  return static_cast<Class&>(*definee.object);
}

Value Interpreter::value_of(const Node&, const ast::Def& definition) {
  Class& owner = definition.owner != nullptr
                     ? expect_singleton(machine_, evaluate(definition.owner))
                     : class_for(frame_.definee);

  Proc& body = make_proc(*definition.function);
  body.is_lambda = true;
  body.is_def = true;
  machine_.define_method(owner, definition.name, body);
  if (machine_.recovery != nullptr) {
    machine_.recovery->note_definition(definition.name, body);
  }

  if (frame_.defines_module_functions && definition.owner == nullptr) {
    make_module_function(machine_, owner, definition.name);
  }
  return machine_.symbol(definition.name);
}

Class& Interpreter::open_class(const Node& node, const ast::ClassDef& definition) {
  const std::string& name = definition.name.name;
  Class& owner = owner_of(definition.name);
  const Value parent = definition.superclass != nullptr ? evaluate(definition.superclass)
                                                        : machine_.builtin_class("Object");
  machine_.place = node.location;

  // The top level of a file is not Object, so `class String` there is a new class.
  const bool is_there = owner.constants.contains(name) || owner.builtin != nullptr;
  const std::optional<Value> existing =
      is_there ? find_constant_in(machine_, owner, name) : std::nullopt;

  if (!existing) {
    Class& type =
        definition.is_module ? machine_.make_class(nullptr) : make_subclass(machine_, parent);
    set_constant(machine_, owner, name, type);
    return type;
  }

  auto* type = existing->as<Class>();
  if (type == nullptr || type->is_module != definition.is_module) {
    machine_.raise("TypeError",
                   name + (definition.is_module ? " is not a module" : " is not a class"));
  }
  if (definition.superclass != nullptr && type->parent != parent.as<Class>()) {
    machine_.raise("TypeError", "superclass mismatch for class " + name);
  }
  return *type;
}

Value Interpreter::run_class_body(Class& type, const ast::Function& body) {
  const auto nesting = std::make_shared<const Nesting>(Nesting{&type, frame_.nesting});

  const std::shared_ptr<Frame> frame = make_frame(machine_, body, type, nesting);
  frame->definee = {&type, false};
  frame->holes = frame_.holes;
  return run_frame(machine_, *frame);
}

Value Interpreter::value_of(const Node& node, const ast::ClassDef& definition) {
  return run_class_body(open_class(node, definition), *definition.body);
}

Value Interpreter::value_of(const Node&, const ast::SingletonDef& definition) {
  return run_class_body(expect_singleton(machine_, evaluate(definition.owner)), *definition.body);
}

Value Interpreter::value_of(const Node&, const ast::Alias& alias) {
  alias_method(machine_, class_for(frame_.definee), alias.new_name, alias.old_name);
  return {};
}

}  // namespace pwc::frontend::pbc
