#pragma once

#include <string>

#include "compiler/frontend/pbc/syntax/cursor.h"

namespace pwc::frontend::pbc::syntax {

// The escape is read as in double quotes, and what it stands for is appended. The cursor is at the
// backslash. The result need not be whole characters.
void read_escape(Cursor& cursor, std::string& text);

}  // namespace pwc::frontend::pbc::syntax
