#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::collections {

// An Enumerator is a call that is waiting for its block.
struct Enumerator final : Object {
  enum class Kind : std::uint8_t { Plain, Arithmetic, Chain, Lazy };

  std::string_view class_name() const override;

  Kind kind = Kind::Plain;

  Value receiver;
  std::string method;
  std::vector<Value> arguments;
  bool has_keywords = false;

  // When set, these stand in for the call, and for the size that its method would have.
  std::function<Value(Proc& block)> generator;
  std::function<Value()> size;

  // For `Enumerator.produce`, the producer makes the element after those given.
  std::function<Value(const std::vector<Value>& earlier)> producer;

  // `next` and `peek` have reached these elements, and `next` now gives the one at `position`.
  std::vector<Value> reached;
  std::size_t position = 0;
};

// Without a block, `call` gives this Enumerator, which is lazy if the receiver is.
Enumerator& enumerator_for(const Call& call);

// The result is nil for a source that has no `size`.
Value size_if_known(Machine& machine, const Value& source);

// The copy of the call lasts as long as the Enumerator that was made for it.
Call keep(const Call& call, const Enumerator& enumerator);

// The waiting call is run with the block.
Value enumerate(Machine& machine, const Enumerator& enumerator, Proc& block);

}  // namespace pwc::frontend::pbc::collections
