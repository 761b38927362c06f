#include <cctype>
#include <utility>

#include <absl/cleanup/cleanup.h>

#include "compiler/frontend/pbc/interpreter/interpreter.h"
#include "compiler/frontend/pbc/interpreter/run.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/spans/variables.h"

namespace pwc::frontend::pbc {
namespace {

// A finding about a call points at the method's name and arguments, without its receiver or its
// block, or else at the whole of an operation.
source::Location place_of(const ast::Node& node, const ast::Call& call) {
  const auto first = static_cast<unsigned char>(call.name.front());
  if (first != '_' && std::ispunct(first) != 0) {
    return node.location;
  }

  const ast::Arguments& arguments = call.arguments;
  source::Location last = node.location;
  if (arguments.block != nullptr) {
    last = arguments.values.empty() ? call.name_location : arguments.values.back()->location;
  }

  source::Location place = call.name_location;
  if (last.file == place.file && last.end > place.end) {
    place.end = last.end;
  }
  return place;
}

bool ends_with_keywords(const std::vector<ast::Expr>& values) {
  const auto* hash = values.empty() ? nullptr : std::get_if<ast::Hash>(&values.back()->kind);
  return hash != nullptr && hash->is_keywords;
}

bool is_test(std::string_view method) {
  return method.ends_with('?') || method.ends_with('=') || method.ends_with('~') || method == "<" ||
         method == ">" || method == "presence";
}

}  // namespace

Call Interpreter::prepare(const Value& receiver, std::string_view name,
                          const std::vector<ast::Expr>& values) {
  Call call{machine_, receiver, name, evaluate_all(values)};

  // `**{}` passes nothing.
  if (ends_with_keywords(values)) {
    call.has_keywords = !call.arguments.back().as<Hash>()->entries().empty();
    if (!call.has_keywords) {
      call.arguments.pop_back();
    }
  }
  return call;
}

// The block is added and the call is made. A `break` in a block that is written here ends the call.
Value Interpreter::finish(Call& call, const ast::Arguments& arguments, source::Location place,
                          const std::function<Value(Call&)>& send) {
  if (arguments.block_value != nullptr) {
    call.block = to_block(machine_, evaluate(arguments.block_value));
  }

  machine_.place = place;
  if (arguments.block == nullptr) {
    return send(call);
  }

  Proc& block = make_proc(*arguments.block);
  call.block = &block;
  try {
    return send(call);
  } catch (const NonLocalJump& jump) {
    if (jump.target != &block) {
      throw;
    }
    return jump.value;
  }
}

Proc& Interpreter::make_proc(const ast::Function& function) {
  // The frame now lives as long as the heap.
  machine_.reserve_elements(0, frame_.slots.size() + sizeof(Frame) / sizeof(Value));

  auto& proc = machine_.make<Proc>();
  proc.function = &function;
  proc.run = run_proc;
  proc.frame = frame_.shared_from_this();
  return proc;
}

LazyValue Interpreter::value_of(const Node& node, const ast::Call& written) {
  if (const auto sum = spans::is_in_loop(machine_) ? add_to_running_total(written) : std::nullopt) {
    return *sum;
  }

  const bool was_in_test = std::exchange(is_in_test_, is_in_test_ || is_test(written.name));
  const absl::Cleanup leave_test = [&] { is_in_test_ = was_in_test; };

  const bool has_receiver = written.receiver != nullptr;
  Value receiver = has_receiver ? evaluate(written.receiver) : frame_.self;

  // `&.then` is a test, and any other call leaves an unset value as it is.
  if (written.skips_nil && receiver.is_nil()) {
    return written.name == "then" ? Value() : receiver;
  }
  if (is_in_test_ && receiver.is_nil() && written.name.starts_with("to_")) {
    receiver = {};
  }

  Call call = prepare(receiver, written.name, written.arguments.values);
  return finish(call, written.arguments, place_of(node, written), [&](Call& ready) {
    return has_receiver ? send_public(ready) : machine_.send(ready);
  });
}

Value Interpreter::value_of(const Node& node, const ast::Super& written) {
  const Frame* method = &frame_;
  while (method != nullptr && method->call == nullptr) {
    method = method->outer.get();
  }
  if (method == nullptr) {
    machine_.raise("RuntimeError", "super called outside of method");
  }

  Call call = prepare(method->self, method->call->name, written.arguments.values);
  call.block = method->call->block;
  if (written.is_bare) {
    pass_on_parameters(*method, call);
  }

  return finish(call, written.arguments, node.location,
                [&](Call& ready) { return send_super(*method->owner, ready); });
}

// A bare `super` passes the values that the method's parameters have now.
void Interpreter::pass_on_parameters(const Frame& method, Call& call) {
  using Kind = ast::Parameter::Kind;
  Hash& keywords = machine_.hash();

  for (const ast::Parameter& parameter : method.function->parameters) {
    const ast::Expr target = parameter.target;
    const auto* local = target != nullptr ? std::get_if<ast::Local>(&target->kind) : nullptr;
    if (local == nullptr) {
      call.arguments = method.call->arguments;
      call.has_keywords = method.call->has_keywords;
      return;
    }

    const Value value = machine_.known_value(method.slots[local->slot]);
    if (parameter.kind == Kind::Rest) {
      const std::vector<Value> rest = destructure(value);
      call.arguments.insert(call.arguments.end(), rest.begin(), rest.end());
    } else if (parameter.kind == Kind::Keyword) {
      keywords.store(machine_, machine_.symbol(parameter.name), value);
    } else if (parameter.kind == Kind::KeywordRest) {
      machine_.send(keywords, "update", {value});
    } else if (parameter.kind != Kind::Block) {
      call.arguments.push_back(value);
    }
  }

  if (!keywords.entries().empty()) {
    call.arguments.emplace_back(keywords);
    call.has_keywords = true;
  }
}

Value Interpreter::value_of(const Node& node, const ast::Yield& yield) {
  Call call = prepare(Value(), "call", yield.values);

  machine_.place = node.location;
  if (frame_.home->block == nullptr) {
    machine_.raise("LocalJumpError", "no block given (yield)");
  }
  return call_proc(*frame_.home->block, call);
}

Value Interpreter::value_of(const Node&, const ast::Lambda& lambda) {
  Proc& proc = make_proc(*lambda.function);
  proc.is_lambda = true;
  return proc;
}

}  // namespace pwc::frontend::pbc
