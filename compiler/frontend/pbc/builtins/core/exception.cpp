#include <utility>

#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/exceptions.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {
namespace exception {

// Each row names a class and its parent.
constexpr std::pair<std::string_view, std::string_view> hierarchy[] = {
    {"ScriptError", "Exception"},
    {"LoadError", "ScriptError"},
    {"NotImplementedError", "ScriptError"},
    {"SyntaxError", "ScriptError"},
    {"SystemExit", "Exception"},
    {"SystemStackError", "Exception"},
    {"Interrupt", "Exception"},
    {"StandardError", "Exception"},
    {"ArgumentError", "StandardError"},
    {"UncaughtThrowError", "ArgumentError"},
    {"EncodingError", "StandardError"},
    {"IOError", "StandardError"},
    {"IndexError", "StandardError"},
    {"KeyError", "IndexError"},
    {"StopIteration", "IndexError"},
    {"LocalJumpError", "StandardError"},
    {"NameError", "StandardError"},
    {"NoMethodError", "NameError"},
    {"RangeError", "StandardError"},
    {"FloatDomainError", "RangeError"},
    {"RegexpError", "StandardError"},
    {"RuntimeError", "StandardError"},
    {"FrozenError", "RuntimeError"},
    {"TypeError", "StandardError"},
    {"ZeroDivisionError", "StandardError"},
};

Value create(Call& call) {
  Call inner = forwarded(call, call.self, "new");
  return call.machine.send(inner);
}

Value initialize(Call& call) {
  call.machine.will_change(call.receiver<Instance>());
  call.receiver<Instance>().set(exception_message, call[0]);
  return {};
}

Value to_s(Call& call) {
  const Value message = call.receiver<Instance>().get(exception_message);
  return call.machine.string(message.is_nil() ? type_name(call.machine, call.self)
                                              : to_text(call.machine, message));
}

Value message(Call& call) {
  return call.machine.send(call.self, "to_s");
}

Value show(Call& call) {
  const ir::Text opening = "#<" + type_name(call.machine, call.self) + ": ";
  return call.machine.string(opening + to_text(call.machine, call.self) + ">");
}

Value with_message(Call& call) {
  if (call.size() == 0) {
    return call.self;
  }

  const Value copy = call.machine.send(call.self, "dup");
  set_instance_variable(call.machine, copy, exception_message, call[0]);
  return copy;
}

}  // namespace exception
}  // namespace

void add_exceptions(Library& library) {
  BuiltinClass& type = library.define_class("Exception");

  type.class_methods.add({{"exception", exception::create, {0, Arity::any}}});
  type.methods.add({
      {"initialize", exception::initialize, {0, 1}},
      {"to_s", exception::to_s, 0},
      {"message", exception::message, 0},
      {"inspect", exception::show, 0},
      {"exception", exception::with_message, {0, 1}},
  });
  type.methods.refuse("backtrace backtrace_locations set_backtrace full_message cause",
                      "use `message`");

  for (const auto& [name, parent] : exception::hierarchy) {
    library.define_class(name).parent = parent;
  }
  library.define_class("KeyError").methods.refuse("key receiver", "use `message`");
  library.define_class("NameError").methods.refuse("name receiver", "use `message`");
}

}  // namespace pwc::frontend::pbc
