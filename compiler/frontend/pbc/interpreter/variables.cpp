#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "compiler/frontend/pbc/interpreter/interpreter.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/constants.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::size_t longest_group_number = 9;

bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

// The match variables are `$~`, `$1` and the like. Any other name gives nothing.
std::optional<Value> match_variable(Machine& machine, std::string_view name) {
  const std::string_view rest = name.substr(1);
  const Value match = machine.last_match();
  const auto ask = [&](std::string_view method, std::vector<Value> arguments = {}) {
    return match.is_nil() ? Value() : machine.send(match, method, std::move(arguments));
  };

  if (rest == "~") {
    return match;
  }
  if (rest == "&") {
    return ask("[]", {0});
  }
  if (rest == "`" || rest == "'") {
    return ask(rest == "`" ? "pre_match" : "post_match");
  }
  if (rest != "0" && rest.size() <= longest_group_number && std::ranges::all_of(rest, is_digit)) {
    return ask("[]", {std::stoi(std::string(rest))});
  }
  return std::nullopt;
}

// `$$`, `$0` and the rest tell of the Ruby process.
bool is_process_variable(std::string_view name) {
  const auto first = static_cast<unsigned char>(name[1]);
  const bool is_word = std::isalpha(first) != 0 || first == '_' || first >= 0x80;
  return !is_word || name == "$PROGRAM_NAME" || name == "$LOAD_PATH" || name == "$stdin";
}

}  // namespace

void Interpreter::check_doubt(const std::string& name) const {
  if (machine_.recovery != nullptr) {
    machine_.recovery->check_variable(name);
  }
}

Frame& Interpreter::frame_of(const ast::Local& local) const {
  Frame* holder = &frame_;
  for (std::uint32_t step = 0; step < local.depth; ++step) {
    holder = holder->outer.get();
  }
  return *holder;
}

LazyValue Interpreter::value_of(const Node&, const ast::Local& local) {
  return frame_of(local).slots[local.slot];
}

Value Interpreter::value_of(const Node& node, const ast::InstanceVariable& variable) {
  check_doubt(variable.name);

  auto* self = frame_.self.as<Instance>();
  if (self == nullptr) {
    return {};
  }

  machine_.spend(std::ssize(self->variables) / Budget::units_per_step);
  return self->read(machine_, variable.name, node.location);
}

// Class variables lie among the constants of the outermost ancestor that has them.
Class& Interpreter::holder_of(const ast::ClassVariable& variable) const {
  check_doubt(variable.name);

  const Nesting* scope = frame_.nesting.get();
  while (scope != nullptr && scope->module->attached != nullptr) {
    scope = scope->outer.get();
  }
  if (scope == nullptr) {
    machine_.raise("RuntimeError", "class variable access from toplevel");
  }

  Class* holder = scope->module;
  for (Class* ancestor : scope->module->ancestors()) {
    if (ancestor->constants.contains(variable.name)) {
      holder = ancestor;
    }
  }
  return *holder;
}

Value Interpreter::value_of(const Node&, const ast::ClassVariable& variable) {
  const Class& holder = holder_of(variable);

  const auto found = holder.constants.find(variable.name);
  if (found == holder.constants.end()) {
    machine_.raise("NameError", fmt::format("uninitialized class variable {} in {}", variable.name,
                                            holder.name));
  }
  return found->second;
}

LazyValue Interpreter::value_of(const Node& node, const ast::Global& global) {
  check_doubt(global.name);

  machine_.session().has_read_home |= global.name == "$home";

  if (const auto found = machine_.globals.find(global.name); found != machine_.globals.end()) {
    return found->second;
  }
  if (const std::optional<Value> value = match_variable(machine_, global.name)) {
    return *value;
  }

  if (global.name == "$stdout" || global.name == "$stderr") {
    return *find_constant_around(machine_, nullptr, "STDOUT");
  }
  if (global.name == "$/") {
    return machine_.string("\n");
  }
  if (global.name == "$!") {
    return {};
  }
  if (global.name == "$home") {
    machine_.refuse("`$home` has no value, since the path of the project's root is not UTF-8 text",
                    "rename that folder");
  }
  if (is_process_variable(global.name)) {
    machine_.refuse(fmt::format("pwc does not have `{}`", global.name),
                    "to leave it for the shell, write `\\#` or use single quotes");
  }

  return unset_global(machine_, global.name, node.location);
}

// The owner is where the constant is looked for, or is set.
Class& Interpreter::owner_of(const ast::Constant& constant) {
  if (constant.owner == nullptr) {
    const bool is_nested = !constant.is_top_level && frame_.nesting != nullptr;
    return is_nested ? *frame_.nesting->module : machine_.builtin_class("Object");
  }

  const source::Location place = machine_.place;
  const Value owner = evaluate(constant.owner);
  machine_.place = place;

  if (!owner.is<Class>()) {
    machine_.raise("TypeError", inspect(machine_, owner) + " is not a class/module");
  }
  return *owner.as<Class>();
}

Value Interpreter::value_of(const Node&, const ast::Constant& constant) {
  check_doubt(constant.name);

  const bool is_alone = constant.owner == nullptr && !constant.is_top_level;
  Class* owner = is_alone ? nullptr : &owner_of(constant);

  const std::optional<Value> value =
      is_alone ? find_constant_around(machine_, frame_.nesting.get(), constant.name)
               : find_constant_in(machine_, *owner, constant.name);
  if (!value) {
    fail_on_constant(machine_, owner, constant.name);
  }
  return *value;
}

bool Interpreter::is_defined(const ast::Constant& constant) {
  check_doubt(constant.name);

  if (constant.owner != nullptr || constant.is_top_level) {
    const bool has_owner = constant.is_top_level || describe(constant.owner) != nullptr;
    return has_owner && find_constant_in(machine_, owner_of(constant), constant.name);
  }

  return find_constant_around(machine_, frame_.nesting.get(), constant.name) ||
         !machine_.session().library.refusal(constant.name).empty();
}

bool Interpreter::is_defined(const ast::Call& call) {
  if (call.receiver == nullptr) {
    return machine_.find_method(frame_.self, call.name).has_value();
  }

  try {
    const Recovery::Rescuer rescuer(machine_, [](const Value&) { return true; });
    return describe(call.receiver) != nullptr &&
           machine_.responds_to(evaluate(call.receiver), call.name);
  } catch (const RubyError&) {
    return false;
  }
}

// The result is what `defined?` says, with null for nil.
const char* Interpreter::describe(ast::Expr node) {
  const auto when = [](bool is_so, const char* description) {
    return is_so ? description : nullptr;
  };
  if (node == nullptr) {
    return "expression";
  }

  if (const auto* variable = std::get_if<ast::InstanceVariable>(&node->kind)) {
    check_doubt(variable->name);
    const auto* self = frame_.self.as<Instance>();
    if (self != nullptr) {
      self->check_variable(machine_, variable->name, node->location);
    }
    return when(self != nullptr && self->find(variable->name) != nullptr, "instance-variable");
  }
  if (const auto* variable = std::get_if<ast::ClassVariable>(&node->kind)) {
    return when(holder_of(*variable).constants.contains(variable->name), "class variable");
  }
  if (const auto* global = std::get_if<ast::Global>(&node->kind)) {
    check_doubt(global->name);
    const bool is_set = machine_.globals.contains(global->name) ||
                        !match_variable(machine_, global->name).value_or(Value()).is_nil();
    return when(is_set, "global-variable");
  }
  if (const auto* constant = std::get_if<ast::Constant>(&node->kind)) {
    return when(is_defined(*constant), "constant");
  }
  if (const auto* call = std::get_if<ast::Call>(&node->kind)) {
    return when(is_defined(*call), "method");
  }
  if (std::holds_alternative<ast::Yield>(node->kind)) {
    return when(frame_.home->block != nullptr, "yield");
  }
  if (std::holds_alternative<ast::Super>(node->kind)) {
    machine_.refuse("pwc does not have `defined?(super)`");
  }

  if (std::holds_alternative<ast::Local>(node->kind)) {
    return "local-variable";
  }
  if (std::holds_alternative<ast::Self>(node->kind)) {
    return "self";
  }

  const bool is_assignment = std::holds_alternative<ast::Assign>(node->kind) ||
                             std::holds_alternative<ast::OperatorAssign>(node->kind);
  return is_assignment ? "assignment" : "expression";
}

Value Interpreter::value_of(const Node&, const ast::Defined& query) {
  const char* description = describe(query.operand);
  return description != nullptr ? machine_.string(description) : Value();
}

}  // namespace pwc::frontend::pbc
