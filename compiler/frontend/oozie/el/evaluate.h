#pragma once

#include <string>
#include <string_view>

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

  // A stock server lacks this function here. A mistake is thrown as an EvaluationError.
  virtual Inexpressible foreign_function(const std::string& name, Range range) = 0;

  // This tells whether a name that stands bare, as an argument of the function, is meant as a text.
  // The function is empty for the key of a map.
  virtual bool lacks_quotes(std::string_view function, const std::string& name) = 0;

  // A call has given null, which is taken as an empty text or as 0.
  virtual void use_null(Range call) = 0;

  // A property may have a name that an expression would take apart at its dots or dashes.
  virtual bool has_property(const std::string& name) const = 0;

  virtual source::Location locate(Range range) const = 0;

  // The scope hears of each value that is worked out, so that it can bound the work.
  virtual void count(const Value& value) = 0;

  // A fault `is_skipped` if it is in an arm that Oozie never evaluates.
  virtual void refuse(const EvaluationError& error, Range range, bool is_skipped) = 0;
  virtual void give_up(const Inexpressible& reason, Range range) = 0;
};

// The result is a string, or unknown. A fault goes to the scope, and evaluation goes on with the
// next part.
Value evaluate(const Template& text, Phase phase, Scope& scope, ir::Program& program);

}  // namespace pwc::frontend::oozie::el
