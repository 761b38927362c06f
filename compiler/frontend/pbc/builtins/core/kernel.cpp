// Kernel's functions need no receiver.

#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/exceptions.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {
namespace kernel {

Value exception_from(Call& call) {
  Machine& machine = call.machine;

  if (call.size() == 0) {
    const Value current = machine.known_value(machine.globals["$!"]);
    return current.is_nil() ? make_exception(machine, "RuntimeError", "unhandled exception")
                            : current;
  }
  if (call[0].is<String>()) {
    return make_exception(machine, "RuntimeError", call.text(0));
  }

  Value exception;
  if (machine.responds_to(call[0], "exception")) {
    Call making{machine, call[0], "exception", {}, nullptr, call.size() == 2 && call.has_keywords};
    if (call.size() > 1) {
      making.arguments.push_back(call[1]);
    }
    exception = machine.send(making);
  }

  if (!machine.is_a(exception, machine.builtin_class("Exception"))) {
    machine.raise("TypeError", "exception class/object expected");
  }
  return exception;
}

Value raise(Call& call) {
  raise_exception(call.machine, exception_from(call));
}

Value abort(Call& call) {
  const ir::Text message = call.size() > 0 ? call.text(0) : "abort";
  call.machine.raise("SystemExit", message);
}

Value loop(Call& call) {
  Machine& machine = call.machine;
  try {
    while (true) {
      call.yield({});
    }
  } catch (const RubyError& error) {
    if (!machine.is_a(error.exception, machine.builtin_class("StopIteration"))) {
      throw;
    }
    return error.exception.as<Instance>()->get("result");
  }
}

// The array holds the tags of the `catch` blocks that are running.
Array& open_catches(Machine& machine) {
  LazyValue& tags = machine.globals["catch"];
  if (machine.known_value(tags).is_nil()) {
    tags = machine.array();
  }
  return *machine.known_value(tags).as<Array>();
}

Value catch_tag(Call& call) {
  Machine& machine = call.machine;
  const Value tag =
      call.size() > 0 ? call[0] : machine.make<Instance>(&machine.builtin_class("Object"));

  // `throw` aims at the marker's address.
  Array& marker = machine.array({tag});
  std::vector<Value>& open = open_catches(machine).items(machine);
  open.emplace_back(marker);

  const auto close = [](std::vector<Value>* markers) { markers->pop_back(); };
  const std::unique_ptr<std::vector<Value>, decltype(close)> closer(&open, close);

  try {
    return call.yield({tag});
  } catch (const NonLocalJump& jump) {
    if (jump.target != &marker) {
      throw;
    }
    return jump.value;
  }
}

Value throw_tag(Call& call) {
  Machine& machine = call.machine;
  const std::vector<Value>& open = open_catches(machine).items(machine);

  for (auto entry = open.rbegin(); entry != open.rend(); ++entry) {
    Array* marker = entry->as<Array>();
    if (is_same(machine, marker->items(machine).front(), call[0])) {
      throw NonLocalJump{ast::Jump::Kind::Break, call[1], marker, machine.place};
    }
  }
  machine.raise("UncaughtThrowError", ir::Text("uncaught throw ") + inspect(machine, call[0]));
}

Value proc(Call& call) {
  return expect_block(call);
}

Value lambda(Call& call) {
  // A native block may be disarmed later, which a copy would escape.
  Proc& block = expect_block(call);
  if (block.native) {
    return block;
  }

  auto& copy = call.machine.make<Proc>(block);
  copy.is_lambda = true;
  return copy;
}

Value is_block_given(Call& call) {
  return call.machine.state.frame->home->block != nullptr;
}

Value current_method(Call& call) {
  const Call* method = call.machine.state.frame->home->call;
  return method != nullptr ? call.machine.symbol(std::string(method->name)) : Value();
}

}  // namespace kernel
}  // namespace

void add_kernel(Library& library) {
  BuiltinClass& module = library.define_module("Kernel");

  module.methods.add({
      {"raise fail", kernel::raise, {0, 3}},
      {"abort", kernel::abort, {0, 1}},
      {"loop", kernel::loop, 0, Trait::Iterates},
      {"catch", kernel::catch_tag, {0, 1}},
      {"throw", kernel::throw_tag, {1, 2}},
      {"proc", kernel::proc, 0},
      {"lambda", kernel::lambda, 0},
      {"block_given?", kernel::is_block_given, 0},
      {"__method__", kernel::current_method, 0},
  });

  module.methods.refuse(
      "caller caller_locations local_variables global_variables __callee__ Complex "
      "set_trace_func trace_var untrace_var",
      "");
}

}  // namespace pwc::frontend::pbc
