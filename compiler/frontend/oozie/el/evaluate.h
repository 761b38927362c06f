#pragma once

#include <string>

#include "compiler/frontend/oozie/el/call.h"
#include "compiler/frontend/oozie/el/signatures.h"
#include "compiler/frontend/oozie/el/syntax.h"
#include "compiler/frontend/oozie/el/value.h"
#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::el {

// A scope gives an expression's names their meaning, and hears of its faults. Ranges count from the
// start of the template.
class Scope {
 public:
  virtual ~Scope() = default;

  // A variable `is_certain` to be read unless something that only a run knows leads to it. Both
  // may throw an EvaluationError or Inexpressible.
  virtual Value variable(const std::string& name, Range range, bool is_certain) = 0;
  virtual Value call(const Call& call, Range range) = 0;

  // A property may have a name that an expression would take apart at its dots or dashes.
  virtual bool has_property(const std::string& name) const = 0;

  virtual source::Location locate(Range range) const = 0;

  // The scope hears of each value that is worked out, so that it can bound the work.
  virtual void count(const Value& value) = 0;

  virtual void refuse(const EvaluationError& error, Range range) = 0;
  virtual void give_up(const Inexpressible& reason, Range range) = 0;
};

// The result is a string, or unknown. A fault goes to the scope, and evaluation goes on with the
// next part.
Value evaluate(const Template& text, Phase phase, Scope& scope, ir::Program& program);

}  // namespace pwc::frontend::oozie::el
