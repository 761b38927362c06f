#pragma once

#include <string>

#include "compiler/frontend/pbc/syntax/cursor.h"

namespace pwc::frontend::pbc::syntax {

// Reads an escape as in double quotes, and appends what it stands for. The cursor is at the
// backslash. The result need not be whole characters.
void read_escape(Cursor& cursor, std::string& text);

}  // namespace pwc::frontend::pbc::syntax
