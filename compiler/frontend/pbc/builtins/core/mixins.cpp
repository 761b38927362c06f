// Singleton and Forwardable are the modules of Ruby's library that helper classes mix in.

#include <string>

#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"

namespace pwc::frontend::pbc {
namespace {
namespace mixins {

Value only_instance(Call& call) {
  constexpr std::string_view variable = "@singleton__instance__";
  check_arity(call.machine, call.size(), 0);

  if (call.receiver<Instance>().get(variable).is_nil()) {
    set_instance_variable(call.machine, call.self, variable, call.machine.send(call.self, "new"));
  }
  return call.receiver<Instance>().get(variable);
}

Value make_singleton(Call& call) {
  Machine& machine = call.machine;
  machine.define_method(expect_singleton(machine, call[0]), "instance",
                        machine.native(only_instance));
  return {};
}

// The target is the name of an instance variable or of a method.
void delegate(const Call& call, const std::string& method, const std::string& name) {
  Machine& machine = call.machine;

  const auto pass_on = [target = call.word(0), method](Call& given) {
    Machine& its_machine = given.machine;
    const Value receiver =
        target.starts_with('@')
            ? its_machine.send(given.self, "instance_variable_get", {its_machine.symbol(target)})
            : its_machine.send(given.self, target);

    Call inner = forwarded(given, receiver, method);
    return its_machine.send(inner);
  };
  machine.define_method(expect_class(machine, call.self), name, machine.native(pass_on));
}

Value def_delegator(Call& call) {
  const std::string name = call.word(call.size() - 1);
  delegate(call, call.word(1), name);
  return call.machine.symbol(name);
}

Value def_delegators(Call& call) {
  for (std::size_t index = 1; index < call.size(); ++index) {
    delegate(call, call.word(index), call.word(index));
  }
  return call.machine.array({call.arguments.begin() + 1, call.arguments.end()});
}

}  // namespace mixins
}  // namespace

void add_mixins(Library& library) {
  library.define_module("Singleton").class_methods.add({{"included", mixins::make_singleton, 1}});

  MethodTable& forwardable = library.define_module("Forwardable").methods;
  forwardable.add({
      {"def_delegator", mixins::def_delegator, {2, 3}},
      {"def_delegators", mixins::def_delegators, {1, Arity::any}},
  });
  forwardable.refuse("delegate instance_delegate def_instance_delegator def_instance_delegators",
                     "use `def_delegators`");
}

}  // namespace pwc::frontend::pbc
