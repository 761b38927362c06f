#pragma once

#include "compiler/ir/algebra.h"
#include "compiler/ir/texts.h"

namespace pwc::frontend::pbc {

// The result is one word of a POSIX shell that stands for exactly `text`, on every date.
ir::Text shell_quote(const ir::Algebra& algebra, ir::Texts& texts, const ir::Text& text);

// This form adds quotes even where the text needs none.
ir::Text in_shell_quotes(const ir::Algebra& algebra, ir::Texts& texts, const ir::Text& text);

}  // namespace pwc::frontend::pbc
