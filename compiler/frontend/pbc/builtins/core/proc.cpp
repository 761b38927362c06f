#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/procs.h"

namespace pwc::frontend::pbc {
namespace {
namespace procs {

Proc& make_lambda(Machine& machine, std::function<Value(Call&)> code) {
  Proc& lambda = machine.native(std::move(code));
  lambda.is_lambda = true;
  return lambda;
}

Value create(Call& call) {
  return expect_block(call);
}

Value run(Call& call) {
  return call_proc(call.receiver<Proc>(), call);
}

Value to_proc(Call& call) {
  return call.self;
}

Value arity(Call& call) {
  return call.receiver<Proc>().arity();
}

Value is_lambda(Call& call) {
  return call.receiver<Proc>().is_lambda;
}

Value curried(Machine& machine, Proc& proc, std::size_t count, const std::vector<Value>& given) {
  if (given.size() >= count) {
    return machine.call(proc, given);
  }

  machine.reserve_elements(given.size(), given.size());
  return make_lambda(machine, [&proc, count, given](Call& call) {
    std::vector<Value> all = given;
    all.insert(all.end(), call.arguments.begin(), call.arguments.end());
    return curried(call.machine, proc, count, all);
  });
}

Value curry(Call& call) {
  Proc& proc = call.receiver<Proc>();
  const std::int64_t required = proc.arity() < 0 ? -proc.arity() - 1 : proc.arity();
  return curried(call.machine, proc, call.size() > 0 ? call.integer(0) : required, {});
}

Value compose(Call& call) {
  const Value first = call.name == ">>" ? call.self : call[0];
  const Value second = call.name == ">>" ? call[0] : call.self;

  return make_lambda(call.machine, [first, second](Call& outer) {
    Call inner = forwarded(outer, first, "call");
    return outer.machine.send(second, "call", {outer.machine.send(inner)});
  });
}

}  // namespace procs
}  // namespace

void add_proc(Library& library) {
  BuiltinClass& type = library.define_class("Proc");

  type.class_methods.add({{"new", procs::create, 0}});
  type.methods.add({
      {"call [] yield ===", procs::run, {0, Arity::any}},
      {"to_proc", procs::to_proc, 0},
      {"arity", procs::arity, 0},
      {"lambda?", procs::is_lambda, 0},
      {"curry", procs::curry, {0, 1}},
      {">> <<", procs::compose, 1},
  });
  type.methods.refuse(
      "binding parameters source_location ruby2_keywords name owner receiver unbind", "");
}

}  // namespace pwc::frontend::pbc
