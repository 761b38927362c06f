#include "compiler/frontend/pbc/builtins/core/core.h"

namespace pwc::frontend::pbc {

void add_core(Library& library) {
  add_object(library);
  add_kernel(library);
  add_comparable(library);
  add_marshal(library);
  add_mixins(library);
  add_module(library);
  add_proc(library);
  add_nil_and_booleans(library);
  add_exceptions(library);
  add_outside_world(library);
}

}  // namespace pwc::frontend::pbc
