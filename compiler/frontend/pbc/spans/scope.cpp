#include "compiler/frontend/pbc/spans/scope.h"

#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/ruby/procs.h"

namespace pwc::frontend::pbc::spans {

Scope::Scope(Machine& machine, std::uint32_t floor, ItemGuards* items, WriteBuffer* writes)
    : machine_(machine), state_(machine.state), last_match_(machine.saved_last_match()) {
  machine.state.floor = floor;
  machine.state.items = items != nullptr ? items : state_.items;
  machine.state.writes = writes != nullptr ? writes : state_.writes;
}

Scope::~Scope() {
  machine_.state = state_;
  if (restores_match_ && state_.frame != nullptr) {
    state_.frame->home->last_match = last_match_;
  }
}

void try_without_changes(Machine& machine, ItemGuards* items, const std::function<void()>& work) {
  // The frame that is running may be as new as the next object, so one is made.
  const Scope scope(machine, machine.make<Pending>().serial + 1, items);

  try {
    work();
  } catch (const SpanEscape&) {
  } catch (const RubyError&) {
  } catch (const Fatal&) {
  } catch (const NonLocalJump&) {
  }
}

}  // namespace pwc::frontend::pbc::spans
