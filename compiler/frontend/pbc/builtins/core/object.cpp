#include <fmt/core.h>

#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/interpreter/generated_code.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {
namespace object {

// Comparing.

Value same(Call& call) {
  return is_same(call.machine, call.self, call[0]);
}

Value equal(Call& call) {
  return is_equal(call.machine, call.self, call[0]);
}

Value not_equal(Call& call) {
  return !is_equal(call.machine, call.self, call[0]);
}

Value compare(Call& call) {
  return is_equal(call.machine, call.self, call[0]) ? Value(0) : Value();
}

Value negate(Call& call) {
  return !call.self.is_truthy();
}

Value does_not_match(Call& call) {
  return !call.machine.send(call.self, "=~", {call[0]}).is_truthy();
}

Value nothing(Call&) {
  return {};
}

Value is_nil(Call& call) {
  return call.self.is_nil();
}

// Classes and methods.

Value class_of(Call& call) {
  return call.machine.class_of(call.self);
}

Value singleton_class(Call& call) {
  return expect_singleton(call.machine, call.self);
}

Value is_a(Call& call) {
  return call.machine.is_a(call.self, expect_class(call.machine, call[0]));
}

Value is_instance_of(Call& call) {
  return &call.machine.class_of(call.self) == &expect_class(call.machine, call[0]);
}

Value responds_to(Call& call) {
  Machine& machine = call.machine;
  const std::string name = call.word(0);

  if (call[1].is_truthy() ? machine.find_method(call.self, name).has_value()
                          : machine.responds_to(call.self, name)) {
    return true;
  }
  return machine.send(call.self, "respond_to_missing?", {machine.symbol(name), false}).is_truthy();
}

Value send(Call& call) {
  const std::string name = call.word(0);

  Call inner = forwarded(call, call.self, name);
  inner.arguments.erase(inner.arguments.begin());
  return call.name == "public_send" ? send_public(inner) : call.machine.send(inner);
}

// A lambda stands for Ruby's Method object.
Value method(Call& call) {
  const std::string name = call.word(0);
  const std::optional<Method> found = call.machine.find_method(call.self, name);
  if (!found) {
    raise_no_method({call.machine, call.self, name});
  }

  Proc& bound = call.machine.native([found, name, receiver = call.self](Call& outer) {
    Call inner = forwarded(outer, receiver, name);
    return invoke(*found, inner);
  });
  bound.is_lambda = true;
  bound.function = found->body != nullptr ? found->body->function : nullptr;
  return bound;
}

Value extend(Call& call) {
  Class& singleton = expect_singleton(call.machine, call.self);

  for (auto module = call.arguments.rbegin(); module != call.arguments.rend(); ++module) {
    include_module(call.machine, singleton, *module);
    call.machine.send(*module, "extended", {call.self});
  }
  return call.self;
}

Value define_singleton_method(Call& call) {
  Call inner = forwarded(call, expect_singleton(call.machine, call.self), "define_method");
  return call.machine.send(inner);
}

Value instance_exec(Call& call) {
  return call_with_self(expect_block(call), {call.self.as<Instance>()}, call);
}

Value instance_eval(Call& call) {
  if (call.block == nullptr) {
    check_arity(call.machine, call.size(), {1, 3});
    return evaluate_string(call, {call.self.as<Instance>()});
  }

  check_arity(call.machine, call.size(), 0);
  call.arguments = {call.self};
  return instance_exec(call);
}

// Instance variables.

std::string variable_name(const Call& call) {
  std::string name = call.word(0);
  if (name.size() < 2 || name[0] != '@' || name[1] == '@') {
    call.machine.raise("NameError",
                       fmt::format("`{}' is not allowed as an instance variable name", name));
  }
  return name;
}

Value get_variable(Call& call) {
  const std::string name = variable_name(call);
  auto* instance = call.self.as<Instance>();
  return instance != nullptr ? instance->read(call.machine, name, call.machine.place) : Value();
}

Value has_variable(Call& call) {
  const std::string name = variable_name(call);
  const auto* instance = call.self.as<Instance>();
  if (instance != nullptr) {
    instance->check_variable(call.machine, name, call.machine.place);
  }
  return instance != nullptr && instance->find(name) != nullptr;
}

Value set_variable(Call& call) {
  set_instance_variable(call.machine, call.self, variable_name(call), call[1]);
  return call[1];
}

Value variables(Call& call) {
  Array& names = call.machine.array();
  if (const auto* instance = call.self.as<Instance>()) {
    for (const auto& [name, value] : instance->variables) {
      if (name.starts_with('@')) {
        names.push_back(call.machine.symbol(name));
      }
    }
  }
  return names;
}

// Freezing and copying.

Value freeze(Call& call) {
  if (auto* object = call.self.as<Object>()) {
    call.machine.freeze(*object);
  }
  return call.self;
}

Value is_frozen(Call& call) {
  if (call.self.is<Date>()) {
    call.machine.refuse("pwc does not keep whether a Date is frozen", "a Date never changes");
  }
  return !call.self.is<Object>() || call.machine.is_frozen(call.receiver<Object>());
}

// Built-in classes whose objects can change have their own way to copy them.
Value copy(Call& call) {
  const auto* original = call.self.as<Instance>();
  if (original == nullptr) {
    return call.self;
  }
  if (typeid(*original) != typeid(Instance) || original->singleton != nullptr) {
    call.machine.refuse(fmt::format("pwc cannot `{}` this object", call.name));
  }

  auto& twin = call.machine.make<Instance>(original->klass);
  twin.variables = original->variables;
  call.machine.reserve_elements(0, 2 * twin.variables.size());
  call.machine.send(twin, "initialize_copy", {call.self});

  twin.is_frozen = call.name == "clone" && original->is_frozen;
  return twin;
}

// The rest.

Value itself(Call& call) {
  return call.self;
}

Value tap(Call& call) {
  call.yield({call.self});
  return call.self;
}

Value then(Call& call) {
  return call.yield({call.self});
}

Value is_blank(Call& call) {
  Machine& machine = call.machine;

  if (call.self.is<String>()) {
    const Value pattern =
        machine.send(machine.builtin_class("Regexp"), "new", {machine.string("[^[:space:]]")});
    return !machine.send(pattern, "match?", {call.self}).is_truthy();
  }
  return machine.responds_to(call.self, "empty?") ? machine.send(call.self, "empty?").is_truthy()
                                                  : !call.self.is_truthy();
}

Value is_present(Call& call) {
  return !call.machine.send(call.self, "blank?").is_truthy();
}

Value presence(Call& call) {
  return call.self.is_nil() || is_present(call).is_truthy() ? call.self : Value();
}

Value show(Call& call) {
  const std::string type = type_name(call.machine, call.self);
  call.machine.refuse(fmt::format("Ruby would write the memory address of this {}", type),
                      fmt::format("use one of its values here, or give it a `{}`", call.name));
}

}  // namespace object
}  // namespace

void add_object(Library& library) {
  library.define_class("BasicObject").parent = "";
  library.define_class("BasicObject")
      .methods.add({
          {"== equal?", object::same, 1},
          {"!=", object::not_equal, 1},
          {"!", object::negate, 0},
          {"initialize", object::nothing, 0},
          {"__send__", object::send, {1, Arity::any}},
          {"instance_eval", object::instance_eval, {0, 3}},
          {"instance_exec", object::instance_exec, {0, Arity::any}},
      });

  BuiltinClass& type = library.define_class("Object");
  type.parent = "BasicObject";
  type.includes.emplace_back("Kernel");

  type.methods.add({
      {"eql?", object::same, 1},
      {"===", object::equal, 1},
      {"<=>", object::compare, 1},
      {"=~ initialize_copy", object::nothing, 1},
      {"!~", object::does_not_match, 1},
      {"nil?", object::is_nil, 0},

      {"class", object::class_of, 0},
      {"singleton_class", object::singleton_class, 0},
      {"is_a? kind_of?", object::is_a, 1},
      {"instance_of?", object::is_instance_of, 1},
      {"respond_to?", object::responds_to, {1, 2}},
      {"respond_to_missing?", object::nothing, 2},
      {"send public_send", object::send, {1, Arity::any}},
      {"method public_method", object::method, 1},
      {"extend", object::extend, {1, Arity::any}},
      {"define_singleton_method", object::define_singleton_method, {1, 2}},

      {"instance_variable_get", object::get_variable, 1},
      {"instance_variable_set", object::set_variable, 2},
      {"instance_variable_defined?", object::has_variable, 1},
      {"instance_variables", object::variables, 0},

      {"freeze", object::freeze, 0},
      {"frozen?", object::is_frozen, 0},
      {"dup clone", object::copy, 0},

      {"itself", object::itself, 0},
      {"tap", object::tap, 0},
      {"then yield_self", object::then, 0},
      {"to_s inspect", object::show, 0},

      // These come from ActiveSupport, which Patriot loads.
      {"blank?", object::is_blank, 0},
      {"present?", object::is_present, 0},
      {"presence", object::presence, 0},
  });

  type.methods.refuse("hash object_id __id__", "it differs from one Ruby process to the next");
  type.methods.refuse(
      "methods public_methods private_methods protected_methods singleton_methods singleton_method "
      "remove_instance_variable display taint untaint tainted? trust untrust untrusted?",
      "");
}

}  // namespace pwc::frontend::pbc
