#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "compiler/frontend/pbc/ruby/classes.h"

namespace pwc::frontend::pbc {

// A nesting lists the classes and modules whose text encloses some code, innermost first. Constants
// are found here.
struct Nesting {
  Class* module = nullptr;
  std::shared_ptr<const Nesting> outer;
};

// The definee is where `def` puts a method.
struct Definee {
  Instance* object = nullptr;

  // A singleton method belongs to that object alone. Otherwise the object is a class.
  bool is_singleton = true;
};

// A frame is one activation of a file, a method or a block. The blocks that are written in it keep
// it alive.
struct Frame : std::enable_shared_from_this<Frame> {
  const ast::Function* function = nullptr;
  std::vector<LazyValue> slots;
  std::shared_ptr<Frame> outer;
  Value self;
  Definee definee;
  std::shared_ptr<const Nesting> nesting;
  std::shared_ptr<const std::vector<ir::Text>> holes;

  // The home is the frame of the file or the `def` that this one's text lies in.
  Frame* home = this;

  // `return` leaves this frame, which is the nearest of a method or a lambda, if there is one.
  Frame* returns_from = nullptr;

  bool is_running = true;

  // A bare `module_function` sets this.
  bool defines_module_functions = false;

  // A late frame runs a `#{...}` that is evaluated when its job is built.
  bool is_late = false;

  // This was the serial of the next object when the frame was made.
  std::uint32_t serial = 0;

  // While a method runs, its frame has the call, and the class that has the method.
  const Call* call = nullptr;
  Class* owner = nullptr;

  // Only a home frame uses these.
  Proc* block = nullptr;
  LazyValue last_match;
};

}  // namespace pwc::frontend::pbc
