// A `while` that moves a variable up to a limit, as in
//
//   while day <= today
//     require ["log_#{day}"]
//     day += 1
//   end
//
// is a loop over a span, with the variable as its item.

#pragma once

#include <functional>
#include <optional>

#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/syntax/ast.h"

namespace pwc::frontend::pbc::spans {

// The functions work in the frame that holds the loop.
struct WhileLoop {
  const ast::While& tree;
  std::function<LazyValue&(const ast::Local&)> variable;
  std::function<Value(ast::Expr)> evaluate;

  // It gives the jump that ended the round, if one did.
  std::function<std::optional<ast::Jump::Kind>()> run_body;
};

// This runs as many rounds as it can at once, and tells whether the loop is then over.
bool try_while(Machine& machine, const WhileLoop& loop);

}  // namespace pwc::frontend::pbc::spans
