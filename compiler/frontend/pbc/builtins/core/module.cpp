// These are the methods of Module and Class.

#include <fmt/core.h>

#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/interpreter/generated_code.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/constants.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {
namespace modules {

// Names and ancestry.

Value name(Call& call) {
  const std::string& its_name = call.receiver<Class>().name;
  return its_name.empty() ? Value() : call.machine.frozen_string(its_name);
}

Value to_s(Call& call) {
  if (call.receiver<Class>().name.empty()) {
    call.machine.refuse("Ruby would write the memory address of this class",
                        "assign it to a constant");
  }
  return call.machine.string(call.receiver<Class>().name);
}

Value has_instance(Call& call) {
  return call.machine.is_a(call[0], call.receiver<Class>());
}

// One function serves `<`, `<=`, `>` and `>=`. It gives nil for classes that are not related.
Value compare(Call& call) {
  const Class* lower = &call.receiver<Class>();
  const Class* upper = &expect_class(call.machine, call[0]);
  if (call.name.starts_with('>')) {
    std::swap(lower, upper);
  }

  if (lower == upper) {
    return call.name.ends_with('=');
  }
  if (lower->inherits(*upper) || upper->inherits(*lower)) {
    return lower->inherits(*upper);
  }
  return {};
}

Value ancestors(Call& call) {
  std::vector<Value> all;
  for (Class* ancestor : call.receiver<Class>().ancestors()) {
    all.emplace_back(*ancestor);
  }
  return call.machine.array(std::move(all));
}

Value superclass(Call& call) {
  Class* parent = call.receiver<Class>().parent;
  return parent != nullptr ? *parent : Value();
}

Value include(Call& call) {
  for (auto module = call.arguments.rbegin(); module != call.arguments.rend(); ++module) {
    include_module(call.machine, call.receiver<Class>(), *module);
    call.machine.send(*module, "included", {call.self});
  }
  return call.self;
}

Value includes(Call& call) {
  const Class& other = expect_class(call.machine, call[0]);
  return &other != call.self.as<Class>() && call.receiver<Class>().inherits(other);
}

// Methods.

Value ignore(Call&) {
  return {};
}

Value attribute(Call& call) {
  Machine& machine = call.machine;
  std::vector<Value> defined;

  for (std::size_t index = 0; index < call.size(); ++index) {
    const std::string word = call.word(index);
    const std::string variable = "@" + word;

    const auto read = [variable](Call& reading) {
      check_arity(reading.machine, reading.size(), 0);
      if (reading.machine.recovery != nullptr) {
        reading.machine.recovery->check_variable(variable);
      }
      return reading.self.is<Instance>() ? reading.receiver<Instance>().get(variable) : Value();
    };
    const auto write = [variable](Call& writing) {
      check_arity(writing.machine, writing.size(), 1);
      set_instance_variable(writing.machine, writing.self, variable, writing[0]);
      return writing[0];
    };

    if (call.name != "attr_writer") {
      machine.define_method(call.receiver<Class>(), word, machine.native(read));
      defined.emplace_back(machine.symbol(word));
    }
    if (call.name == "attr_writer" || call.name == "attr_accessor") {
      machine.define_method(call.receiver<Class>(), word + "=", machine.native(write));
      defined.emplace_back(machine.symbol(word + "="));
    }
  }
  return machine.array(std::move(defined));
}

Value define_method(Call& call) {
  if (call.size() > 1) {
    call.block = to_block(call.machine, call[1]);
  }

  const std::string word = call.word(0);
  call.machine.define_method(call.receiver<Class>(), word, expect_block(call));
  return call.machine.symbol(word);
}

Value alias(Call& call) {
  alias_method(call.machine, call.receiver<Class>(), call.word(0), call.word(1));
  return call[0];
}

Value module_function(Call& call) {
  // The methods of a built-in class work on its instances alone.
  if (!call.receiver<Class>().is_module) {
    raise_no_method(call);
  }

  call.machine.state.frame->defines_module_functions |= call.size() == 0;

  for (std::size_t index = 0; index < call.size(); ++index) {
    make_module_function(call.machine, call.receiver<Class>(), call.word(index));
  }
  return {};
}

Value has_method(Call& call) {
  const std::optional<Method> method = call.receiver<Class>().find_method(call.word(0));
  return method && method->owner->name != "Kernel";
}

Value class_exec(Call& call) {
  return call_with_self(expect_block(call), {call.self.as<Class>(), false}, call);
}

Value class_eval(Call& call) {
  if (call.block == nullptr) {
    check_arity(call.machine, call.size(), {1, 3});
    return evaluate_string(call, {call.self.as<Class>(), false});
  }

  check_arity(call.machine, call.size(), 0);
  call.arguments = {call.self};
  return class_exec(call);
}

// Constants.

std::optional<Value> find_constant(const Call& call) {
  const std::string word = call.word(0);
  const std::optional<Value> own = find_constant_in(call.machine, call.receiver<Class>(), word);
  return own ? own : find_constant_around(call.machine, nullptr, word);
}

Value get_constant(Call& call) {
  const std::optional<Value> value = find_constant(call);
  if (!value) {
    fail_on_constant(call.machine, call.self.as<Class>(), call.word(0));
  }
  return *value;
}

Value has_constant(Call& call) {
  return find_constant(call).has_value();
}

Value put_constant(Call& call) {
  set_constant(call.machine, call.receiver<Class>(), call.word(0), call[1]);
  return call[1];
}

// Making things.

Value allocate(Call& call) {
  Class& type = call.receiver<Class>();
  if (!has_plain_instances(call.machine, type) || type.attached != nullptr) {
    raise_no_method(call);
  }
  return call.machine.make<Instance>(&type);
}

Value create(Call& call) {
  return initialized(call, *allocate(call).as<Instance>());
}

Value with_body(Call& call, Class& type) {
  if (call.block != nullptr) {
    call.machine.send(type, "class_eval", {}, call.block);
  }
  return type;
}

Value create_class(Call& call) {
  const Value parent = call.size() > 0 ? call[0] : call.machine.builtin_class("Object");
  return with_body(call, make_subclass(call.machine, parent));
}

Value create_module(Call& call) {
  return with_body(call, call.machine.make_class(nullptr));
}

}  // namespace modules
}  // namespace

void add_module(Library& library) {
  BuiltinClass& module = library.define_class("Module");

  module.class_methods.add({{"new", modules::create_module, 0}});
  module.methods.add({
      {"name", modules::name, 0},
      {"to_s inspect", modules::to_s, 0},
      {"===", modules::has_instance, 1},
      {"< <= > >=", modules::compare, 1},
      {"ancestors", modules::ancestors, 0},
      {"include", modules::include, {1, Arity::any}},
      {"include?", modules::includes, 1},
      {"included extended", modules::ignore, 1},

      {"attr attr_reader attr_writer attr_accessor", modules::attribute, {0, Arity::any}},
      {"define_method", modules::define_method, {1, 2}},
      {"alias_method", modules::alias, 2},
      {"module_function", modules::module_function, {0, Arity::any}},
      {"method_defined? public_method_defined?", modules::has_method, 1},
      {"class_eval module_eval", modules::class_eval, {0, 3}},
      {"class_exec module_exec", modules::class_exec, {0, Arity::any}},

      // A program that Ruby accepts does the same without these.
      {"public private protected private_constant private_class_method public_class_method",
       modules::ignore,
       {0, Arity::any}},

      {"const_get", modules::get_constant, 1},
      {"const_defined?", modules::has_constant, 1},
      {"const_set", modules::put_constant, 2},
  });

  module.methods.refuse("prepend refine using", "use `include`, or a subclass");
  module.methods.refuse("constants", "keep the values in a Hash");
  module.methods.refuse(
      "instance_method instance_methods public_instance_methods private_instance_methods "
      "private_method_defined? remove_method undef_method remove_const included_modules "
      "class_variables class_variable_get class_variable_set class_variable_defined? autoload",
      "");

  BuiltinClass& type = library.define_class("Class");
  type.parent = "Module";

  type.class_methods.add({{"new", modules::create_class, {0, 1}}});
  type.methods.add({
      {"new", modules::create, {0, Arity::any}},
      {"allocate", modules::allocate, 0},
      {"superclass", modules::superclass, 0},
      {"inherited", modules::ignore, 1},
  });
  type.methods.refuse("subclasses", "");
}

}  // namespace pwc::frontend::pbc
