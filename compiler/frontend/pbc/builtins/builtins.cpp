#include "compiler/frontend/pbc/builtins/builtins.h"

#include "compiler/frontend/pbc/builtins/text/text.h"

namespace pwc::frontend::pbc {

void add_builtins(Library& library) {
  add_text(library);
}

}  // namespace pwc::frontend::pbc
