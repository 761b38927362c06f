#include "compiler/frontend/pbc/ruby/constants.h"

#include <fmt/core.h>

#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::pbc {
namespace {

// The top level of a file is a singleton class, and adds nothing to a name.
std::string qualified(const Class* owner, std::string_view name) {
  if (owner == nullptr || owner->name.empty() || owner->name == "Object") {
    return std::string(name);
  }
  return fmt::format("{}::{}", owner->name, name);
}

std::optional<Value> own_constant(Machine& machine, const Class& owner, std::string_view name) {
  if (const auto found = owner.constants.find(name); found != owner.constants.end()) {
    return found->second;
  }
  if (owner.builtin == nullptr) {
    return std::nullopt;
  }

  if (const auto maker = owner.builtin->constants.find(name);
      maker != owner.builtin->constants.end()) {
    return maker->second(machine);
  }

  const BuiltinClass* inner = machine.session().library.find(qualified(&owner, name));
  return inner != nullptr ? std::optional<Value>(machine.builtin_class(inner->name)) : std::nullopt;
}

std::vector<std::string> constant_names(Machine& machine, Class* owner) {
  std::vector<std::string> names;
  const auto add_from = [&](const Class& type) {
    for (const auto& [name, value] : type.constants) {
      names.push_back(name);
    }
    if (type.builtin != nullptr) {
      for (const auto& [name, maker] : type.builtin->constants) {
        names.emplace_back(name);
      }
    }
  };

  if (owner != nullptr) {
    add_from(*owner);
    return names;
  }

  for (const Nesting* scope = machine.state.frame->nesting.get(); scope != nullptr;
       scope = scope->outer.get()) {
    add_from(*scope->module);
  }
  for (const std::string_view name : machine.session().library.names()) {
    names.emplace_back(name);
  }
  return names;
}

}  // namespace

std::optional<Value> find_constant_in(Machine& machine, Class& owner, std::string_view name) {
  for (const Class* ancestor : owner.ancestors()) {
    if (const std::optional<Value> value = own_constant(machine, *ancestor, name)) {
      return value;
    }
  }
  return std::nullopt;
}

std::optional<Value> find_constant_around(Machine& machine, const Nesting* nesting,
                                          std::string_view name) {
  for (const Nesting* scope = nesting; scope != nullptr; scope = scope->outer.get()) {
    if (const auto found = scope->module->constants.find(name);
        found != scope->module->constants.end()) {
      return found->second;
    }
  }

  if (nesting != nullptr) {
    if (const std::optional<Value> inherited = find_constant_in(machine, *nesting->module, name)) {
      return inherited;
    }
  }
  return own_constant(machine, machine.builtin_class("Object"), name);
}

void set_constant(Machine& machine, Class& owner, std::string_view name, const Value& value) {
  machine.will_change(owner);
  machine.reserve_elements(owner.constants.size(), 4);
  owner.constants.insert_or_assign(std::string(name), value);

  if (auto* type = value.as<Class>(); type != nullptr && type->name.empty()) {
    type->name = qualified(&owner, name);
  }
}

void fail_on_constant(Machine& machine, Class* owner, std::string_view name) {
  const std::string full_name = qualified(owner, name);
  if (const std::string_view help = machine.session().library.refusal(full_name); !help.empty()) {
    machine.refuse(fmt::format("pwc does not have `{}`", full_name), std::string(help));
  }

  diagnostics::Diagnostic finding =
      machine.finding(diagnostics::rules::unknown_word, machine.place,
                      fmt::format("the constant `{}` is not defined", full_name));
  if (owner == nullptr && machine.state.frame->is_late) {
    finding.help(
        "late evaluation does not see the file's constants: use double quotes, or a `param`");
  } else if (const auto near = support::near_match(name, constant_names(machine, owner))) {
    finding.suggest(std::string(name), *near);
  }
  throw Fatal{std::move(finding)};
}

}  // namespace pwc::frontend::pbc
