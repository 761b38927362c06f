#pragma once

#include "compiler/ir/algebra.h"
#include "compiler/ir/texts.h"

namespace pwc::frontend::pbc {

// One word of a POSIX shell that stands for exactly `text`, on every date.
ir::Text shell_quote(const ir::Algebra& algebra, ir::Texts& texts, const ir::Text& text);

// The same, also where the text needs no quotes.
ir::Text in_shell_quotes(const ir::Algebra& algebra, ir::Texts& texts, const ir::Text& text);

}  // namespace pwc::frontend::pbc
