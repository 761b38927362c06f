#include "compiler/frontend/pbc/interpreter/run.h"

#include <exception>

#include "compiler/frontend/pbc/interpreter/interpreter.h"
#include "compiler/frontend/pbc/interpreter/parameters.h"
#include "compiler/frontend/pbc/ruby/procs.h"

namespace pwc::frontend::pbc {
namespace {

using JumpKind = ast::Jump::Kind;

// While an activation lives, its frame is the current one.
class Activation {
 public:
  Activation(Machine& machine, Frame& frame)
      : machine_(machine), frame_(frame), caller_(machine.state.frame), place_(machine.place) {
    machine.state.frame = &frame;
  }

  ~Activation() {
    frame_.is_running = false;
    frame_.call = nullptr;
    machine_.state.frame = caller_;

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
  source::Location place_;
};

// A `break` or a `return` leaves this way in a block that is no lambda.
[[noreturn]] void leave_block(Machine& machine, const Proc& proc, const Frame& frame,
                              const Completion& completion) {
  const Value value = machine.known_value(completion.value);

  if (completion.jump == JumpKind::Break) {
    throw NonLocalJump{JumpKind::Break, value, &proc, machine.place};
  }
  if (frame.returns_from == nullptr || !frame.returns_from->is_running) {
    machine.raise("LocalJumpError", "unexpected return");
  }
  throw NonLocalJump{JumpKind::Return, value, frame.returns_from, machine.place};
}

}  // namespace

LazyValue run_proc(Proc& proc, Frame& frame, Call& call, bool is_lambda) {
  Machine& machine = call.machine;
  const Machine::NestingLevel level(machine);
  const Activation activation(machine, frame);

  if (is_lambda) {
    frame.returns_from = &frame;
  }

  Interpreter evaluator(machine, frame);
  bind_parameters(evaluator, *proc.function, call, is_lambda);

  const Completion completion = evaluator.execute_body(proc.function->body);
  if (is_lambda || !completion.jump || completion.jump == JumpKind::Next) {
    return completion.value;
  }
  leave_block(machine, proc, frame, completion);
}

Value run_frame(Machine& machine, Frame& frame) {
  const Activation activation(machine, frame);

  const Completion completion = Interpreter(machine, frame).execute_body(frame.function->body);
  if (completion.jump) {
    machine.refuse("there is no method, block or loop here to leave",
                   "put the jobs that follow inside an `if`");
  }
  return machine.known_value(completion.value);
}

}  // namespace pwc::frontend::pbc
