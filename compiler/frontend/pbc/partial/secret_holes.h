// A secret is a hole that only a run fills. It can be passed on, and nothing can look into it.

#pragma once

#include "compiler/ir/text.h"

namespace pwc::frontend::pbc {

// This is thrown to end the evaluation of a file whose course would depend on a secret's value.
struct SecretIsRead {};

bool holds_secret(const plan::Expressions& expressions, const ir::Text& text);

}  // namespace pwc::frontend::pbc
