#pragma once

#include "compiler/frontend/pbc/ruby/evaluator.h"

namespace pwc::frontend::pbc {

struct Signature {
  int required = 0;
  int optional = 0;
  bool has_rest = false;
  bool has_keywords = false;
  bool requires_keyword = false;
};

Signature signature_of(const ast::Function& function);

// Gives the parameters of the evaluator's frame their values. A lambda or a method raises
// ArgumentError where a block drops arguments, fills in nil, or spreads a lone array.
void bind_parameters(Evaluator& evaluator, const ast::Function& function, const Call& call,
                     bool is_lambda);

}  // namespace pwc::frontend::pbc
