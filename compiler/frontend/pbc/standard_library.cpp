#include "compiler/frontend/pbc/standard_library.h"

#include "compiler/frontend/pbc/builtins/builtins.h"
#include "compiler/frontend/pbc/dsl/dsl.h"

namespace pwc::frontend::pbc {

const Library& standard_library() {
  static const Library library = [] {
    Library filled;
    add_builtins(filled);
    add_dsl(filled);
    return filled;
  }();
  return library;
}

}  // namespace pwc::frontend::pbc
