#include "compiler/frontend/pbc/ruby/dispatch.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/pbc/ruby/checkout_path.h"
#include "compiler/frontend/pbc/ruby/exceptions.h"
#include "compiler/frontend/pbc/ruby/gaps.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::pbc {
namespace {

bool is_kernel_function(const Method& method) {
  return method.builtin != nullptr && method.owner->name == "Kernel";
}

// The name is written as in Ruby's manual: `String#crypt`, `Time.now`, `system`.
std::string full_name(const Method& method, const Call& call) {
  if (is_kernel_function(method)) {
    return std::string(call.name);
  }
  if (const Class* type = call.self.as<Class>()) {
    return fmt::format("{}.{}", type->name, call.name);
  }
  if (call.self.is<Instance>()) {
    return std::string(call.name);
  }
  return fmt::format("{}#{}", call.machine.class_of(call.self).name, call.name);
}

Value call_builtin(const Method& method, Call& call) {
  Machine& machine = call.machine;
  const Builtin& builtin = *method.builtin;

  if (builtin.function == nullptr) {
    machine.refuse(fmt::format("pwc does not have `{}`", full_name(method, call)),
                   std::string(builtin.refusal));
  }
  check_arity(machine, call.size(), builtin.arity);

  if (const auto& observer = machine.session().on_builtin_call) {
    observer(method, call);
  }

  if (builtin.trait == Trait::Iterates && call.block == nullptr) {
    call.arguments.insert(call.arguments.begin(), machine.symbol(std::string(call.name)));
    call.name = "enum_for";
    return machine.send(call);
  }

  const bool is_lifted = builtin.trait == Trait::Pure || builtin.trait == Trait::DigitBlind;
  return is_lifted ? lift(call, builtin.function, builtin.trait) : builtin.function(call);
}

Value send_missing(Call& call) {
  const std::optional<Method> handler = call.machine.find_method(call.self, "method_missing");
  if (!handler) {
    raise_no_method(call);
  }

  call.arguments.insert(call.arguments.begin(), call.machine.symbol(std::string(call.name)));
  call.name = "method_missing";
  return invoke(*handler, call);
}

std::vector<std::string> method_names(Class& type) {
  std::vector<std::string> names;
  for (const Class* ancestor : type.ancestors()) {
    for (const auto& [name, method] : ancestor->methods) {
      names.push_back(name);
    }

    if (ancestor->builtin_methods != nullptr) {
      for (const std::string_view name : ancestor->builtin_methods->names()) {
        names.emplace_back(name);
      }
    }
  }
  return names;
}

// The span is cut down to the name, if the call's place starts with that.
source::Location name_location(const Call& call) {
  source::Location location = call.machine.place;
  if (location.has_place() &&
      call.machine.session().context.files.text(location).starts_with(call.name)) {
    location.end = location.begin + call.name.size();
  }
  return location;
}

// A letter is missing or one too many, or two are swapped. A wrong letter too often makes a word.
bool is_one_slip(std::string_view written, std::string_view meant) {
  const std::size_t at = std::ranges::mismatch(written, meant).in1 - written.begin();
  written.remove_prefix(at);
  meant.remove_prefix(at);

  if (written.size() != meant.size()) {
    return written.size() < meant.size() ? written == meant.substr(1) : written.substr(1) == meant;
  }
  return written.size() > 1 && written[0] == meant[1] && written[1] == meant[0] &&
         written.substr(2) == meant.substr(2);
}

// A word without arguments may also be a variable that was never set.
bool can_only_mean(const Call& call, const std::string& meant, std::vector<std::string> names) {
  constexpr std::size_t shortest_word = 4;

  const std::optional<Method> method = call.machine.find_method(call.self, meant);
  if (!method || is_kernel_function(*method) || meant.size() < shortest_word ||
      (call.size() == 0 && call.block == nullptr) || !is_one_slip(call.name, meant)) {
    return false;
  }

  std::erase(names, meant);
  return !support::near_match(call.name, names);
}

std::string describe_receiver(Machine& machine, const Value& receiver) {
  const Class* type = receiver.as<Class>();
  return type != nullptr && !type->name.empty() ? type->name : type_name(machine, receiver);
}

}  // namespace

Value invoke(const Method& method, Call& call) {
  Machine& machine = call.machine;
  const Machine::NestingLevel level(machine);
  machine.spend(1);

  if (method.builtin == nullptr) {
    return call_as_method(*method.body, *method.owner, call);
  }

  // Expressions outlive the evaluation, and a loop can make any number of them, of any size.
  constexpr std::int64_t steps_per_expression = 30;
  const auto& expressions = machine.algebra().expressions().numbers;
  const std::size_t known = expressions.size();

  const auto perform = [&method](Call& its_call) { return call_builtin(method, its_call); };
  const Value result =
      machine.session().has_read_home ? call_in_any_checkout(method, call, perform) : perform(call);
  if (call.block == nullptr && expressions.size() != known) {
    machine.spend(steps_per_expression * static_cast<std::int64_t>(expressions.size() - known));
  }

  if (const auto* number = result.as<Integer>()) {
    return tabulated_if_costly(machine, *number);
  }
  if (const auto* date = result.as<Date>()) {
    return Date{tabulated_if_costly(machine, date->day), date->identity};
  }
  return result;
}

Value send_public(Call& call) {
  const std::optional<Method> method = call.machine.find_method(call.self, call.name);
  const bool is_hidden = method && is_kernel_function(*method) && !call.self.is<Class>();
  return method && !is_hidden ? invoke(*method, call) : send_missing(call);
}

Value send_super(Class& owner, Call& call) {
  const std::vector<Class*> chain = call.machine.method_class_of(call.self).ancestors();

  auto next = std::ranges::find(chain, &owner);
  while (next != chain.end() && ++next != chain.end()) {
    if (const std::optional<Method> method = (*next)->own_method(call.name)) {
      return invoke(*method, call);
    }
  }

  if (call.name == "method_missing") {
    const std::string missing = call.word(0);
    raise_no_method({call.machine, call.self, missing});
  }
  call.machine.raise("NoMethodError", fmt::format("super: no superclass method `{}'", call.name));
}

void raise_no_method(const Call& call, const MissingMethod& missing) {
  Machine& machine = call.machine;
  const std::string receiver = describe_receiver(machine, call.self);

  diagnostics::Diagnostic finding = machine.finding(
      diagnostics::rules::unknown_word, name_location(call),
      missing.message.empty() ? fmt::format("`{}` is not defined for {}", call.name, receiver)
                              : missing.message);
  add_note_of_gap(finding, call.self);

  std::vector<std::string> names = method_names(machine.method_class_of(call.self));
  names.insert(names.end(), missing.more_names.begin(), missing.more_names.end());
  std::ranges::sort(names);
  machine.spend(4 * std::ssize(names));

  const std::optional<std::string> near = support::near_match(call.name, names);
  if (!missing.help.empty()) {
    finding.help(missing.help);
  } else if (near && *near != call.name && !call.self.is_nil()) {
    const bool is_sure = missing.are_all_known && can_only_mean(call, *near, names);
    finding.suggest(std::string(call.name), *near,
                    is_sure ? diagnostics::Safety::Safe : diagnostics::Safety::Unsafe);
  }

  const std::string shown = call.self.is_nil() ? "nil:NilClass" : receiver;
  const std::string message = fmt::format("undefined method `{}' for {}", call.name, shown);
  throw RubyError{make_exception(machine, "NoMethodError", message), std::move(finding)};
}

void check_arity(Machine& machine, std::size_t given, Arity arity) {
  const auto count = static_cast<int>(given);
  if (count >= arity.least && count <= arity.most) {
    return;
  }

  std::string expected = std::to_string(arity.least);
  if (arity.most == Arity::any) {
    expected += "+";
  } else if (arity.most != arity.least) {
    expected += fmt::format("..{}", arity.most);
  }
  machine.raise("ArgumentError",
                fmt::format("wrong number of arguments (given {}, expected {})", count, expected));
}

Proc* to_block(Machine& machine, const Value& value) {
  if (value.is_nil() || value.is<Proc>()) {
    return value.as<Proc>();
  }

  if (value.is<Symbol>()) {
    Proc& sender = machine.native([name = expect_word(machine, value)](Call& call) {
      check_arity(call.machine, call.size(), {1, Arity::any});

      Call inner{call.machine, call[0], name, {call.arguments.begin() + 1, call.arguments.end()}};
      return send_public(inner);
    });
    sender.is_lambda = true;
    return &sender;
  }

  Proc* proc =
      machine.responds_to(value, "to_proc") ? machine.send(value, "to_proc").as<Proc>() : nullptr;
  if (proc == nullptr) {
    machine.raise("TypeError",
                  fmt::format("wrong argument type {} (expected Proc)", type_name(machine, value)));
  }
  return proc;
}

std::optional<Method> Machine::find_method(const Value& receiver, std::string_view name) {
  return method_class_of(receiver).find_method(name);
}

bool Machine::responds_to(const Value& receiver, std::string_view name) {
  const std::optional<Method> method = find_method(receiver, name);
  return method && !is_kernel_function(*method);
}

Value Machine::send(const Value& receiver, std::string_view name, std::vector<Value> arguments,
                    Proc* block) {
  Call call{*this, receiver, name, std::move(arguments), block};
  return send(call);
}

Value Machine::send(Call& call) {
  const std::optional<Method> method = find_method(call.self, call.name);
  return method ? invoke(*method, call) : send_missing(call);
}

}  // namespace pwc::frontend::pbc
