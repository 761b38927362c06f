#pragma once

#include <functional>

#include "compiler/frontend/pbc/syntax/ast.h"

namespace pwc::frontend::pbc::ast {

// Each node that is right below this one is visited, and each function that is written in it.
void for_each_child(const Node& node, const std::function<void(Expr)>& visit_node,
                    const std::function<void(const Function&)>& visit_function);

}  // namespace pwc::frontend::pbc::ast
