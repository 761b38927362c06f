// These functions run blocks, lambdas and methods.

#pragma once

#include <memory>

#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/syntax/ast.h"

namespace pwc::frontend::pbc {

// This carries a `break`, `next`, `return` or `throw` out through C++ frames.
struct NonLocalJump {
  ast::Jump::Kind kind = ast::Jump::Kind::Return;
  Value value;

  // The target is the Frame in which evaluation goes on, or the Proc whose call a `break` ends.
  const void* target = nullptr;

  source::Location place;
};

struct Signature {
  int required = 0;
  int optional = 0;
  bool has_rest = false;
  bool has_keywords = false;
  bool requires_keyword = false;
};

Signature signature_of(const ast::Function& function);

// The Proc runs with the `self` of the place where it was written.
Value call_proc(Proc& proc, Call& call);

// This is for a loop that ignores the block's value. Over a span that may be a Pending, as the
// value of `count += 1` is.
LazyValue call_for_effect(Machine& machine, Proc& proc, std::vector<Value> arguments);

// The call's receiver becomes `self`, as with `instance_eval` and `class_eval`.
Value call_with_self(Proc& proc, Definee definee, Call& call);

Value call_as_method(Proc& body, Class& owner, Call& call);

// Code in the new frame sees no variables but its own.
std::shared_ptr<Frame> make_frame(Machine& machine, const ast::Function& code, const Value& self,
                                  std::shared_ptr<const Nesting> nesting);

// While it lives, findings get a note at the present call.
class CallerNote {
 public:
  CallerNote(Machine& machine, std::string_view lead, std::string_view name = "");

  ~CallerNote() { machine_.callers.pop_back(); }

  CallerNote(const CallerNote&) = delete;
  CallerNote& operator=(const CallerNote&) = delete;

 private:
  Machine& machine_;
};

}  // namespace pwc::frontend::pbc
