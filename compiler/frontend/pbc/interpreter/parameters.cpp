#include "compiler/frontend/pbc/interpreter/parameters.h"

#include <algorithm>

#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {

using ParameterKind = ast::Parameter::Kind;

void bind_positional(Interpreter& interpreter, const ast::Function& function,
                     const Signature& signature, const std::vector<Value>& values) {
  const int spare = std::max(static_cast<int>(values.size()) - signature.required, 0);
  int optional_left = std::min(spare, signature.optional);
  const int rest_size = spare - optional_left;

  auto next = values.begin();
  const auto take = [&] { return next != values.end() ? *next++ : Value(); };

  for (const ast::Parameter& parameter : function.parameters) {
    if (parameter.kind == ParameterKind::Required) {
      interpreter.assign(parameter.target, take());
    } else if (parameter.kind == ParameterKind::Optional) {
      const bool is_given = optional_left-- > 0;
      interpreter.assign(parameter.target,
                         is_given ? take() : interpreter.evaluate(parameter.default_value));
    } else if (parameter.kind == ParameterKind::Rest) {
      interpreter.assign(parameter.target, interpreter.machine().array({next, next + rest_size}));
      next += rest_size;
    }
  }
}

void bind_keywords(Interpreter& interpreter, const ast::Function& function, const Hash* given) {
  Machine& machine = interpreter.machine();

  Hash& unused = machine.hash();
  for (const auto& [key, value] :
       given != nullptr ? given->entries() : std::vector<Hash::Entry>()) {
    unused.store(machine, key, value);
  }

  for (const ast::Parameter& parameter : function.parameters) {
    if (parameter.kind == ParameterKind::KeywordRest) {
      interpreter.assign(parameter.target, unused);
      return;
    }
    if (parameter.kind != ParameterKind::Keyword) {
      continue;
    }

    const std::optional<Value> value = unused.erase(machine, machine.symbol(parameter.name));
    if (!value && parameter.default_value == nullptr) {
      machine.raise("ArgumentError", "missing keyword: :" + parameter.name);
    }
    interpreter.assign(parameter.target,
                       value ? *value : interpreter.evaluate(parameter.default_value));
  }

  if (!unused.entries().empty()) {
    machine.raise("ArgumentError",
                  ir::Text("unknown keyword: ") + inspect(machine, unused.entries().front().key));
  }
}

bool spreads_lone_array(const Signature& signature) {
  const int named = signature.required + signature.optional;
  return named > 1 || (named == 1 && signature.has_rest);
}

}  // namespace

void bind_parameters(Interpreter& interpreter, const ast::Function& function, const Call& call,
                     bool is_lambda) {
  if (function.parameters.empty() && (!is_lambda || call.arguments.empty())) {
    return;
  }

  Machine& machine = call.machine;
  const Signature signature = signature_of(function);

  std::vector<Value> values = call.arguments;
  const Hash* keywords = nullptr;
  if (signature.has_keywords && call.has_keywords) {
    keywords = values.back().as<Hash>();
    values.pop_back();
  }

  if (is_lambda) {
    const int most = signature.has_rest ? Arity::any : signature.required + signature.optional;
    check_arity(machine, values.size(), {signature.required, most});
  } else if (values.size() == 1 && spreads_lone_array(signature)) {
    values = interpreter.destructure(values.front());
  }

  bind_positional(interpreter, function, signature, values);
  if (signature.has_keywords) {
    bind_keywords(interpreter, function, keywords);
  }

  if (function.parameters.back().kind == ParameterKind::Block && call.block != nullptr) {
    interpreter.assign(function.parameters.back().target, *call.block);
  }
}

}  // namespace pwc::frontend::pbc
