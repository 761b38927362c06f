#include "compiler/frontend/pbc/spans/variables.h"

#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/spans/symbolic_loop.h"

namespace pwc::frontend::pbc::spans {
namespace {

// `inject` gives its block one of these for the total.
struct RunningTotal final : Pending {
  explicit RunningTotal(Integer its_added) : added(its_added) {}

  // The block has added this much to it.
  Integer added;
};

const RunningTotal* as_running_total(const LazyValue& value) {
  return dynamic_cast<const RunningTotal*>(value.pending());
}

// A block names its first argument if that goes straight into a variable.
bool names_first_argument(const Proc* block) {
  if (block == nullptr || block->native || block->function->parameters.empty()) {
    return false;
  }

  const ast::Parameter& first = block->function->parameters.front();
  return first.kind == ast::Parameter::Kind::Required && first.target != nullptr &&
         std::holds_alternative<ast::Local>(first.target->kind);
}

}  // namespace

bool is_held_back(const Machine& machine, std::uint32_t serial) {
  return loop_holding(machine, serial) != nullptr;
}

void assign(Machine& machine, std::uint32_t serial, LazyValue& slot, const Value& value) {
  if (SymbolicLoop* loop = loop_holding(machine, serial)) {
    loop->assign(slot, value);
  } else {
    machine.will_change(serial);
    slot = value;
  }
}

std::optional<LazyValue> accumulate(Machine& machine, LazyValue& slot, std::string_view operation,
                                    const std::function<Value()>& more) {
  return running_loop(machine)->accumulate(slot, operation, more);
}

bool try_inject(Machine& machine, Proc* block, LazyValue& total, const Value& element) {
  const auto added_by_block = [&]() -> Value {
    const Value running = machine.make<RunningTotal>(0);

    const RunningTotal* next =
        as_running_total(call_for_effect(machine, *block, {running, element}));
    if (next == nullptr) {
      throw SpanEscape{};
    }
    return next->added;
  };

  const Value* plain = total.plain();
  const bool is_list = plain != nullptr && (plain->is<Array>() || plain->is<String>());

  return names_first_argument(block) && !is_list &&
         spans::accumulate(machine, total, "+", added_by_block);
}

std::optional<LazyValue> add_to_running_total(Machine& machine, const LazyValue& total,
                                              const std::function<Value()>& term) {
  if (as_running_total(total) == nullptr) {
    return std::nullopt;
  }

  const Value added = term();
  if (!added.is<Integer>()) {
    throw SpanEscape{};
  }
  return LazyValue(machine.make<RunningTotal>(*added.as<Integer>()));
}

}  // namespace pwc::frontend::pbc::spans
