#include "compiler/frontend/pbc/builtins/formats/binding.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/builtins/files/ruby_files.h"
#include "compiler/frontend/pbc/builtins/formats/methods.h"
#include "compiler/frontend/pbc/ruby/limits.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::formats {
namespace {
namespace bindings {

// No code is written for a frame that only holds variables, so their names are kept on the heap.
struct Names final : Object {
  std::string_view class_name() const override { return "Object"; }

  ast::Function function;
};

std::shared_ptr<Frame> frame_with(Machine& machine, std::vector<std::string> variables,
                                  const Value& self, std::shared_ptr<const Nesting> nesting) {
  ast::Function& function = machine.make<Names>().function;
  function.locals = std::move(variables);
  return make_frame(machine, function, self, std::move(nesting));
}

struct Variable {
  Frame* frame = nullptr;
  std::size_t slot = 0;
};

std::optional<Variable> find_variable(const Call& call) {
  const std::string name = call.word(0);

  for (Frame* frame = call.receiver<Binding>().frame.get(); frame != nullptr;
       frame = frame->outer.get()) {
    const std::vector<std::string>& names = frame->function->locals;
    call.machine.spend(1 + std::ssize(names));

    if (const auto found = std::ranges::find(names, name); found != names.end()) {
      return Variable{frame, static_cast<std::size_t>(found - names.begin())};
    }
  }
  return std::nullopt;
}

Value here(Call& call) {
  Frame& frame = *call.machine.state.frame;

  // The frame now lives as long as the heap.
  call.machine.reserve_elements(0, frame.slots.size() + sizeof(Frame) / sizeof(Value));
  return call.machine.make<Binding>(frame.shared_from_this());
}

Value has_variable(Call& call) {
  return find_variable(call).has_value();
}

Value get_variable(Call& call) {
  const std::optional<Variable> variable = find_variable(call);
  if (!variable) {
    call.machine.raise("NameError",
                       fmt::format("local variable `{}' is not defined", call.word(0)));
  }
  return call.machine.known_value(variable->frame->slots[variable->slot]);
}

Value set_variable(Call& call) {
  if (const std::optional<Variable> variable = find_variable(call)) {
    call.machine.will_change(variable->frame->serial);
    variable->frame->slots[variable->slot] = call[1];
  } else {
    call.receiver<Binding>().add_variable(call.machine, call.word(0), call[1]);
  }
  return call[1];
}

Value receiver(Call& call) {
  return call.receiver<Binding>().frame->self;
}

Value copy(Call& call) {
  auto& twin = call.machine.make<Binding>(call.receiver<Binding>().frame);
  twin.added_variables = call.receiver<Binding>().added_variables;
  return twin;
}

Value evaluate(Call& call) {
  Machine& machine = call.machine;

  GeneratedCode code;
  code.insert(call.text(0), machine.place);

  const Value given = call.self.is<Binding>() ? call.self : call[1];
  return expect_binding(machine, given.is_nil() ? here(call) : given).run(machine, code);
}

}  // namespace bindings
}  // namespace

void Binding::add_variable(Machine& machine, const std::string& name, const Value& value) {
  machine.will_change(*this);

  // Each variable has a frame, and the end of a long chain of those would recurse.
  if (++added_variables > limits::depth) {
    machine.fail(diagnostics::rules::limit,
                 fmt::format("a binding is given more than {} variables", limits::depth));
  }

  std::shared_ptr<Frame> inner = bindings::frame_with(machine, {name}, frame->self, frame->nesting);
  inner->slots.front() = value;
  inner->definee = frame->definee;
  inner->home = frame->home;
  inner->outer = std::move(frame);
  frame = std::move(inner);
}

Value Binding::run(Machine& machine, GeneratedCode& code) const {
  code.outer = frame;
  return run_within(machine, code, frame->self, frame->definee);
}

Binding& top_level_binding(Machine& machine) {
  auto& binding =
      machine.make<Binding>(bindings::frame_with(machine, {}, main_object(machine), nullptr));
  binding.frame->definee = {&machine.builtin_class("Object"), false};
  return binding;
}

Binding& expect_binding(Machine& machine, const Value& value) {
  if (!value.is<Binding>()) {
    machine.raise("TypeError", fmt::format("wrong argument type {} (expected binding)",
                                           type_name(machine, value)));
  }
  return *value.as<Binding>();
}

void add_binding(Library& library) {
  library.define_module("Kernel").methods.add({
      {"binding", bindings::here, 0},
      {"eval", bindings::evaluate, {1, 4}},
  });
  library.define_class("Object").constants["TOPLEVEL_BINDING"] = [](Machine& machine) -> Value {
    return top_level_binding(machine);
  };

  MethodTable& methods = library.define_class("Binding").methods;
  methods.add({
      {"local_variable_defined?", bindings::has_variable, 1},
      {"local_variable_get", bindings::get_variable, 1},
      {"local_variable_set", bindings::set_variable, 2},
      {"receiver", bindings::receiver, 0},
      {"dup clone", bindings::copy, 0},
      {"eval", bindings::evaluate, {1, 3}},
  });
  methods.refuse("irb local_variables source_location", "");
}

}  // namespace pwc::frontend::pbc::formats
