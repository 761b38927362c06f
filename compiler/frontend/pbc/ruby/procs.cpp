#include "compiler/frontend/pbc/ruby/procs.h"

#include <algorithm>
#include <optional>

#include "compiler/frontend/pbc/ruby/evaluator.h"
#include "compiler/frontend/pbc/ruby/parameters.h"
#include "compiler/frontend/pbc/ruby/sweep.h"

namespace pwc::frontend::pbc {
namespace {

using JumpKind = ast::Jump::Kind;

// Makes a frame the current one.
class Activation {
 public:
  Activation(Machine& machine, Frame& frame)
      : machine_(machine), frame_(frame), caller_(machine.frame), place_(machine.place) {
    machine.frame = &frame;
  }

  ~Activation() {
    frame_.is_running = false;
    frame_.call = nullptr;
    machine_.frame = caller_;

    // A budget that runs out is reported where it did.
    if (std::uncaught_exceptions() == 0) {
      machine_.place = place_;
    }
  }

  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;

 private:
  Machine& machine_;
  Frame& frame_;
  Frame* caller_;
  source::Span place_;
};

std::shared_ptr<Frame> frame_for(Machine& machine, const Proc& proc) {
  const Frame& written_in = *proc.frame;

  std::shared_ptr<Frame> frame =
      make_frame(machine, *proc.function, written_in.self, written_in.nesting);
  frame->definee = written_in.definee;
  frame->holes = written_in.holes;

  if (!proc.is_def) {
    frame->outer = proc.frame;
    frame->home = written_in.home;
    frame->returns_from = written_in.returns_from;
    frame->is_late = written_in.is_late;
  }
  return frame;
}

// What a `break` or a `return` does in a block that is no lambda.
[[noreturn]] void leave_block(Machine& machine, const Proc& proc, const Frame& frame,
                              const Completion& completion) {
  if (completion.jump == JumpKind::Break) {
    throw NonLocalJump{JumpKind::Break, completion.value, &proc, machine.place};
  }
  if (frame.returns_from == nullptr || !frame.returns_from->is_running) {
    machine.raise("LocalJumpError", "unexpected return");
  }
  throw NonLocalJump{JumpKind::Return, completion.value, frame.returns_from, machine.place};
}

Value run_proc(Proc& proc, Frame& frame, Call& call, bool is_lambda) {
  Machine& machine = call.machine;
  const Machine::Descent descent(machine);
  const Activation activation(machine, frame);

  if (is_lambda) {
    frame.returns_from = &frame;
  }

  Evaluator evaluator(machine, frame);
  bind_parameters(evaluator, *proc.function, call, is_lambda);

  const Completion completion = evaluator.execute_body(proc.function->body);
  if (is_lambda || !completion.jump || completion.jump == JumpKind::Next) {
    return completion.value;
  }
  leave_block(machine, proc, frame, completion);
}

// The result may be a Pending.
Value run_as_block(Proc& proc, Call& call) {
  if (proc.native) {
    const Machine::Descent descent(call.machine);
    call.machine.spend(1);
    return proc.native(call);
  }

  std::optional<CallerNote> note;
  if (proc.is_lambda) {
    note.emplace(call.machine, "in the lambda that is called here");
  }
  return run_proc(proc, *frame_for(call.machine, proc), call, proc.is_lambda);
}

}  // namespace

int Proc::arity() const {
  if (function == nullptr) {
    return -1;
  }

  const Signature signature = signature_of(*function);
  const int required = signature.required + (signature.requires_keyword ? 1 : 0);
  const bool has_optional = signature.optional > 0 && (is_lambda || required > 0);
  const bool takes_keywords = is_lambda && signature.has_keywords && !signature.requires_keyword;

  if (signature.has_rest || has_optional) {
    return -signature.required - 1;
  }
  return takes_keywords ? -required - 1 : required;
}

Value call_proc(Proc& proc, Call& call) {
  return known_value(call.machine, run_as_block(proc, call));
}

Value call_for_effect(Machine& machine, Proc& proc, std::vector<Value> arguments) {
  Call call{machine, Value(), "call", std::move(arguments)};
  return run_as_block(proc, call);
}

Value call_with_self(Proc& proc, Definee definee, Call& call) {
  if (proc.native) {
    return call_proc(proc, call);
  }

  const std::shared_ptr<Frame> frame = frame_for(call.machine, proc);
  frame->self = call.self;
  frame->definee = definee;
  return known_value(call.machine, run_proc(proc, *frame, call, proc.is_lambda));
}

Value call_as_method(Proc& body, Class& owner, Call& call) {
  if (body.native) {
    return body.native(call);
  }

  const std::shared_ptr<Frame> frame = frame_for(call.machine, body);
  frame->self = call.self;
  frame->call = &call;
  frame->owner = &owner;
  frame->block = call.block;

  const CallerNote note(call.machine, "in this call of", call.name);
  return known_value(call.machine, run_proc(body, *frame, call, true));
}

Value Machine::call(Proc& proc, std::vector<Value> arguments) {
  Call call{*this, Value(), "call", std::move(arguments)};
  return call_proc(proc, call);
}

std::shared_ptr<Frame> make_frame(Machine& machine, const ast::Function& code, const Value& self,
                                  std::shared_ptr<const Nesting> nesting) {
  machine.spend(2 + std::ssize(code.locals) / Budget::units_per_step);

  auto frame = std::make_shared<Frame>();
  frame->function = &code;
  frame->slots.resize(code.locals.size());
  frame->self = self;
  frame->definee = {self.as<Instance>()};
  frame->nesting = std::move(nesting);
  frame->serial = machine.next_serial();
  return frame;
}

Value run_frame(Machine& machine, Frame& frame) {
  const Activation activation(machine, frame);

  const Completion completion = Evaluator(machine, frame).execute_body(frame.function->body);
  if (completion.jump) {
    machine.refuse("there is no method, block or loop here to leave",
                   "put the jobs that follow inside an `if`");
  }
  return known_value(machine, completion.value);
}

CallerNote::CallerNote(Machine& machine, std::string_view lead, std::string_view name)
    : machine_(machine) {
  machine.callers.push_back({machine.place, lead, name});
}

}  // namespace pwc::frontend::pbc
