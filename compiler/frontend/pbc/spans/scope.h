#pragma once

#include <cstdint>
#include <functional>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::spans {

// This is the one way to run code under the rules of a span. While it lives, changing anything
// older than `floor` throws SpanEscape. However the code ends, the machine then gets back its whole
// `State` and its `$~`.
//
// The machine keeps what it has spent, its warnings, and its place, so that a finding about a loop
// that had to be unrolled points at the code that was the cause.
class Scope {
 public:
  // `items` gives `Item` a meaning, and `writes` lets older variables be set after all. Where one
  // is null, that of the enclosing scope stands.
  Scope(Machine& machine, std::uint32_t floor, ItemGuards* items = nullptr,
        WriteBuffer* writes = nullptr);

  ~Scope();

  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  // This is for code that Ruby really runs at this point, and whose matches therefore count.
  void keep_matches() { restores_match_ = false; }

 private:
  Machine& machine_;
  Machine::State state_;
  LazyValue last_match_;
  bool restores_match_ = true;
};

// Scopes for spans do not nest, and a file that has thrown SpansRefused gets none.
inline bool can_run_at_once(const Machine& machine) {
  return !machine.state.floor && !machine.unrolls_spans;
}

// This stops `work` at the first thing that it would change or raise.
void try_without_changes(Machine& machine, ItemGuards* items, const std::function<void()>& work);

}  // namespace pwc::frontend::pbc::spans
