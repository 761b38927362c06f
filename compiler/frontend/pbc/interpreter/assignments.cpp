#include <algorithm>
#include <cctype>

#include "compiler/frontend/pbc/interpreter/interpreter.h"
#include "compiler/frontend/pbc/ruby/constants.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/spans/variables.h"

namespace pwc::frontend::pbc {
namespace {

// An operation has a receiver and one plain argument, as `a + b` has.
bool is_operation(const ast::Call& call) {
  const ast::Arguments& arguments = call.arguments;

  return call.receiver != nullptr && arguments.values.size() == 1 && arguments.block == nullptr &&
         arguments.block_value == nullptr &&
         !std::holds_alternative<ast::Splat>(arguments.values.front()->kind);
}

}  // namespace

void Interpreter::assign(ast::Expr target, const Value& value) {
  if (target == nullptr) {
    return;
  }

  if (const auto* local = std::get_if<ast::Local>(&target->kind)) {
    Frame& holder = frame_of(*local);
    spans::assign(machine_, holder.serial, holder.slots[local->slot], value);
    return;
  }

  machine_.place = target->location;

  if (const auto* variable = std::get_if<ast::InstanceVariable>(&target->kind)) {
    set_instance_variable(machine_, frame_.self, variable->name, value);
  } else if (const auto* shared = std::get_if<ast::ClassVariable>(&target->kind)) {
    Class& holder = holder_of(*shared);
    machine_.will_change(holder);
    holder.constants[shared->name] = value;
  } else if (const auto* global = std::get_if<ast::Global>(&target->kind)) {
    assign_global(*global, value);
  } else if (const auto* constant = std::get_if<ast::Constant>(&target->kind)) {
    set_constant(machine_, owner_of(*constant), constant->name, value);
  } else if (const auto* targets = std::get_if<ast::Targets>(&target->kind)) {
    assign_all(*targets, value);
  } else {
    const auto& reader = std::get<ast::Call>(target->kind);
    const Value receiver = evaluate(reader.receiver);
    assign_attribute(*target, prepare(receiver, reader.name, reader.arguments.values), value);
  }
}

void Interpreter::assign_global(const ast::Global& global, const Value& value) {
  // In Ruby these change what `join`, `split` and others do.
  if (global.name.size() == 2 && std::ispunct(static_cast<unsigned char>(global.name[1])) != 0) {
    machine_.refuse("`" + global.name + "` cannot be set in pwc");
  }

  machine_.will_change(0);
  machine_.globals[global.name] = value;
  machine_.session().globals_of_this_file.try_emplace(global.name, machine_.place);
}

void Interpreter::assign_all(const ast::Targets& targets, const Value& value) {
  const Machine::NestingLevel level(machine_);
  const std::vector<Value> values = destructure(value);

  auto next = values.begin();
  for (auto target = targets.targets.begin(); target != targets.targets.end(); ++target) {
    const auto* many = std::get_if<ast::Splat>(&(*target)->kind);
    if (many == nullptr) {
      assign(*target, next != values.end() ? *next++ : Value());
      continue;
    }

    const std::ptrdiff_t later_targets = targets.targets.end() - target - 1;
    const auto end = next + std::max<std::ptrdiff_t>(values.end() - next - later_targets, 0);
    assign(many->operand, machine_.array({next, end}));
    next = end;
  }
}

std::vector<Value> Interpreter::destructure(const Value& value) {
  const bool has_elements =
      value.is<Array>() || (value.is<Instance>() && machine_.responds_to(value, "to_ary"));
  if (!has_elements) {
    return {value};
  }

  const std::vector<Value>& elements = expect_array(machine_, value).items(machine_);
  machine_.spend(std::ssize(elements) / Budget::units_per_step);
  return elements;
}

// `a.b = value` is the call `a.b=(value)`, and `a[i] = value` is `a.[]=(i, value)`.
void Interpreter::assign_attribute(const Node& node, Call reader, const Value& value) {
  if (reader.self.is_nil() && std::get<ast::Call>(node.kind).skips_nil) {
    return;
  }

  const std::string name = std::string(reader.name) + "=";
  reader.name = name;
  reader.arguments.push_back(value);
  reader.has_keywords = false;

  machine_.place = node.location;
  send_public(reader);
}

// Such a node stands only as a target.
Value Interpreter::value_of(const Node&, const ast::Targets&) {
  return {};
}

LazyValue Interpreter::value_of(const Node&, const ast::Assign& assignment) {
  // `count = count + 1` is `count += 1`.
  const auto* sum = spans::is_in_loop(machine_) && assignment.value != nullptr
                        ? std::get_if<ast::Call>(&assignment.value->kind)
                        : nullptr;
  if (sum != nullptr && is_operation(*sum) &&
      outside_slot(sum->receiver) == outside_slot(assignment.target)) {
    if (const auto total = accumulate(sum->receiver, sum->name, sum->arguments.values.front())) {
      return *total;
    }
  }

  const auto* reader = std::get_if<ast::Call>(&assignment.target->kind);
  if (reader == nullptr) {
    const Value value = evaluate(assignment.value);
    assign(assignment.target, value);
    return value;
  }

  // The receiver and the index come first.
  Call call = prepare(evaluate(reader->receiver), reader->name, reader->arguments.values);
  const Value value = evaluate(assignment.value);
  assign_attribute(*assignment.target, std::move(call), value);
  return value;
}

// The result is empty when `||=` or `&&=` leaves the target as it is.
std::optional<Value> Interpreter::updated(const Node& node, const ast::OperatorAssign& assignment,
                                          const Value& old_value) {
  if (assignment.operation == "||" || assignment.operation == "&&") {
    const bool is_kept = old_value.is_truthy() == (assignment.operation == "||");
    return is_kept ? std::nullopt : std::optional(evaluate(assignment.value));
  }

  const Value operand = evaluate(assignment.value);
  machine_.place = node.location;
  return machine_.send(old_value, assignment.operation, {operand});
}

// This takes `total + 1` in the block of an `inject` over a span. Any other call gives nothing.
std::optional<LazyValue> Interpreter::add_to_running_total(const ast::Call& sum) {
  const auto* local =
      sum.name == "+" && is_operation(sum) ? std::get_if<ast::Local>(&sum.receiver->kind) : nullptr;
  if (local == nullptr) {
    return std::nullopt;
  }
  return spans::add_to_running_total(machine_, frame_of(*local).slots[local->slot],
                                     [&] { return evaluate(sum.arguments.values.front()); });
}

// This finds the variable, if it is set and a loop over a span has to hold back a change to it.
LazyValue* Interpreter::outside_slot(ast::Expr variable) {
  if (const auto* local = std::get_if<ast::Local>(&variable->kind)) {
    Frame& holder = frame_of(*local);
    return spans::is_held_back(machine_, holder.serial) ? &holder.slots[local->slot] : nullptr;
  }

  if (const auto* global = std::get_if<ast::Global>(&variable->kind)) {
    const auto found = machine_.globals.find(global->name);
    const bool is_set = found != machine_.globals.end();
    return is_set && spans::is_held_back(machine_, 0) ? &found->second : nullptr;
  }

  const auto* field = std::get_if<ast::InstanceVariable>(&variable->kind);
  auto* self = frame_.self.as<Instance>();
  if (field == nullptr || self == nullptr || self->is_frozen ||
      !spans::is_held_back(machine_, self->serial)) {
    return nullptr;
  }

  const auto found =
      std::ranges::find(self->variables, field->name, &std::pair<std::string, LazyValue>::first);
  return found != self->variables.end() ? &found->second : nullptr;
}

// This takes `count += 1` or `list += [...]` in a loop over a span. Any other assignment gives
// nothing.
std::optional<LazyValue> Interpreter::accumulate(ast::Expr variable, std::string_view operation,
                                                 ast::Expr more) {
  LazyValue* slot = spans::is_in_loop(machine_) ? outside_slot(variable) : nullptr;
  if (slot == nullptr) {
    return std::nullopt;
  }
  return spans::accumulate(machine_, *slot, operation, [&] { return evaluate(more); });
}

LazyValue Interpreter::value_of(const Node& node, const ast::OperatorAssign& assignment) {
  if (const auto total = accumulate(assignment.target, assignment.operation, assignment.value)) {
    return *total;
  }

  const auto* reader = std::get_if<ast::Call>(&assignment.target->kind);

  if (reader == nullptr) {
    const bool is_unset = assignment.operation == "||" && describe(assignment.target) == nullptr;
    const Value old_value = is_unset ? Value() : evaluate(assignment.target);

    const std::optional<Value> value = updated(node, assignment, old_value);
    if (value) {
      assign(assignment.target, *value);
    }
    return value.value_or(old_value);
  }

  const Call call = prepare(evaluate(reader->receiver), reader->name, reader->arguments.values);
  if (call.self.is_nil() && reader->skips_nil) {
    return {};
  }

  Call reading = call;
  machine_.place = assignment.target->location;
  const Value old_value = send_public(reading);

  const std::optional<Value> value = updated(node, assignment, old_value);
  if (value) {
    assign_attribute(*assignment.target, call, *value);
  }
  return value.value_or(old_value);
}

Value Interpreter::value_of(const Node&, const ast::MatchAssign& assignment) {
  const Value position = evaluate(assignment.match);
  const Value match = machine_.last_match();

  for (const ast::MatchAssign::Group& group : assignment.groups) {
    assign(group.local,
           match.is_nil() ? Value() : machine_.send(match, "[]", {machine_.string(group.name)}));
  }
  return position;
}

}  // namespace pwc::frontend::pbc
