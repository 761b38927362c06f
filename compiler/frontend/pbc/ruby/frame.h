#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "compiler/frontend/pbc/ruby/classes.h"

namespace pwc::frontend::pbc {

// The classes and modules whose text encloses some code, innermost first. Constants are found here.
struct Nesting {
  Class* module = nullptr;
  std::shared_ptr<const Nesting> outer;
};

// Where `def` puts a method.
struct Definee {
  Instance* object = nullptr;

  // Whether it is a method of that object alone. If not, the object is a class.
  bool is_singleton = true;
};

// One activation of a file, a method or a block. The blocks that are written in it keep it alive.
struct Frame : std::enable_shared_from_this<Frame> {
  const ast::Function* function = nullptr;
  std::vector<LazyValue> slots;
  std::shared_ptr<Frame> outer;
  Value self;
  Definee definee;
  std::shared_ptr<const Nesting> nesting;
  std::shared_ptr<const std::vector<ir::Text>> holes;

  // The frame of the file or the `def` that this one's text lies in.
  Frame* home = this;

  // The frame that `return` leaves: the nearest of a method or a lambda, if any.
  Frame* returns_from = nullptr;

  bool is_running = true;

  // After a bare `module_function`.
  bool defines_module_functions = false;

  // A `#{...}` that is evaluated when its job is built.
  bool is_late = false;

  // Of the next object, when the frame was made.
  std::uint32_t serial = 0;

  // In a method's frame, while it runs: the call, and the class that has the method.
  const Call* call = nullptr;
  Class* owner = nullptr;

  // In a home frame.
  Proc* block = nullptr;
  LazyValue last_match;
};

}  // namespace pwc::frontend::pbc
