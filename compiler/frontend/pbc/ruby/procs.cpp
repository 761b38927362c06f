#include "compiler/frontend/pbc/ruby/procs.h"

#include <algorithm>
#include <optional>

namespace pwc::frontend::pbc {
namespace {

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

LazyValue run_as_block(Proc& proc, Call& call) {
  if (proc.native) {
    const Machine::NestingLevel level(call.machine);
    call.machine.spend(1);
    return proc.native(call);
  }

  std::optional<CallerNote> note;
  if (proc.is_lambda) {
    note.emplace(call.machine, "in the lambda that is called here");
  }
  return proc.run(proc, *frame_for(call.machine, proc), call, proc.is_lambda);
}

}  // namespace

Signature signature_of(const ast::Function& function) {
  using Kind = ast::Parameter::Kind;
  Signature signature;

  for (const ast::Parameter& parameter : function.parameters) {
    const bool is_keyword = parameter.kind == Kind::Keyword;

    signature.required += parameter.kind == Kind::Required ? 1 : 0;
    signature.optional += parameter.kind == Kind::Optional ? 1 : 0;
    signature.has_rest |= parameter.kind == Kind::Rest;
    signature.has_keywords |= is_keyword || parameter.kind == Kind::KeywordRest;
    signature.requires_keyword |= is_keyword && parameter.default_value == nullptr;
  }
  return signature;
}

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
  return call.machine.known_value(run_as_block(proc, call));
}

LazyValue call_for_effect(Machine& machine, Proc& proc, std::vector<Value> arguments) {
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
  return call.machine.known_value(proc.run(proc, *frame, call, proc.is_lambda));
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
  return call.machine.known_value(body.run(body, *frame, call, true));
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

CallerNote::CallerNote(Machine& machine, std::string_view lead, std::string_view name)
    : machine_(machine) {
  machine.callers.push_back({machine.place, lead, name});
}

}  // namespace pwc::frontend::pbc
